from qt_fixtures import document, gestures, playback, tidy_desktop  # noqa: F401
