from qt_fixtures import answers, document, gestures, playback, tidy_desktop  # noqa: F401
