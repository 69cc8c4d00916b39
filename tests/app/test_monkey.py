"""Random use of the inspector and the Edit menu, on a sample that is running."""

import json
import random

from PySide6.QtWidgets import QApplication, QInputDialog, QToolButton, QWidget

from mindyard.model import files
from mindyard.model.tree import index
from mindyard.widgets import dialogs
from mindyard.widgets.fields.choice import ChoiceField, TickField
from mindyard.widgets.fields.text import GrowingField, TextField

TEXTS = ("", "0", "2,5", "-1", "1e30", "yes", "sees(enemy)", "1 +", "<b>a", "Calm", "time > 1")
COMMANDS = ("copy", "cut", "paste", "duplicate", "delete", "undo", "redo", "find usages", "step")


def poke(window, gestures, chance):
    kinds = (ChoiceField, TickField, TextField, GrowingField, QToolButton)
    widgets = window.inspector.form.findChildren(QWidget)
    usable = [w for w in widgets if isinstance(w, kinds) and w.isVisible() and w.isEnabled()]
    widget = chance.choice(usable) if usable else None
    if isinstance(widget, ChoiceField):
        widget.setCurrentIndex(chance.randrange(widget.count()))
        widget.activated.emit(widget.currentIndex())
    elif isinstance(widget, TextField | GrowingField):
        widget.setFocus()
        widget.selectAll()
        QApplication.clipboard().setText(chance.choice(TEXTS))
        widget.paste()
        if chance.random() < 0.7:  # Otherwise it is left half typed.
            gestures.key("Return", on=widget)
    elif isinstance(widget, QToolButton) and widget.menu():
        chance.choice(widget.menu().actions()).trigger()
    elif widget:
        widget.click()


def test_nothing_raises_and_everything_can_be_undone(window, gestures, monkeypatch, slow):
    monkeypatch.setattr(dialogs, "ask", lambda parent, question, detail, first, *_: first)
    monkeypatch.setattr(QInputDialog, "getText", lambda *_: ("made up", True))
    document, stack, chance = window.document, window.document.undo_stack, random.Random(1)
    document.open(files.load("stealth"))
    first = document.project
    window.playback.step()
    for _ in range(3000 if slow else 60):
        roll = chance.random()
        if roll < 0.2:
            by_kind = {}
            for node, _, _ in index(document.project).values():
                by_kind.setdefault(type(node), []).append(node.id)
            ids = chance.choice(list(by_kind.values()))
            document.reveal(chance.choice(ids))
            if chance.random() < 0.3:
                document.select(chance.choices(ids + list(index(document.project))[:9], k=3))
        elif roll < 0.35:
            window.commands[chance.choice(COMMANDS)].trigger()
        else:
            poke(window, gestures, chance)
        gestures.settle()
    window.commands["step"].trigger()
    last, steps = document.project, stack.index()
    assert steps > 5
    stack.setIndex(0)
    assert document.project is first
    stack.setIndex(steps)
    assert document.project is last
    assert files.from_document(json.loads(files.dumps(last)), "saved") == last
    window.playback.reset()
    stack.setClean()
