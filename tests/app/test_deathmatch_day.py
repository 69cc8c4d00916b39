"""Making deathmatch bots, from File > New to a tuned match, by mouse and keyboard alone."""

import itertools
import secrets

import numpy as np
import pytest
from chart_gestures import Desk
from forms import click_in_tree, named, pick, press
from map_files import tile_layer, tmx, written
from map_gestures import Table
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication, QDialog
from utility_gestures import click_row, drag_handle

from mindyard import Simulation
from mindyard.engine.arena.combat import columns
from mindyard.engine.arena.combat.match import scores
from mindyard.engine.brain.values import stat_field
from mindyard.engine.catalogue import CATALOGUE
from mindyard.model.problems import problems
from mindyard.model.tree import every
from mindyard.model.work import Option
from mindyard.widgets.map.import_dialog import ImportDialog
from mindyard.widgets.utility.decision_panel import MAP

PATIENCE = 240_000  # milliseconds; the first run compiles


class Designer:
    def __init__(self, window, gestures):
        self.window, self.gestures, self.document = window, gestures, window.document

    @property
    def editor(self):
        return self.window.workspace.editor

    def set(self, **fields):
        """Fill in the inspector: a list picks from a drop-down, and True ticks."""
        for name, wanted in fields.items():
            self.gestures.settle()
            field = named(self.window.inspector, name)
            if wanted is True:
                field.setFocus()
                self.gestures.key("Space", on=field)
            elif isinstance(wanted, list):
                pick(self.gestures, field, wanted[0])
            else:
                self.type_in(field, str(wanted))

    def type_in(self, field, text):
        field.setFocus()
        self.gestures.key("Ctrl+A", "Backspace", on=field)
        self.gestures.type(text, on=field)
        if QApplication.activePopupWidget() or getattr(field, "offered", None):
            self.gestures.key("Escape", on=field)
        self.gestures.key("Return", on=field)
        self.gestures.activate(self.window)

    def new(self, group, name, **fields):
        """With + in the project tree."""
        tree = self.window.tree
        press(self.gestures, tree, f"add {group}")
        self.gestures.type(name)
        self.gestures.key("Return")
        self.gestures.settle()
        self.set(**fields)
        return next(one for one in getattr(self.document.project, group) if one.name == name)

    def add(self, to, **fields):
        """With + in the inspector."""
        self.gestures.settle()
        press(self.gestures, self.window.inspector, f"add {to}")
        self.set(**fields)

    def open(self, node_id):
        tree = self.window.tree
        tree.scrollToItem(tree.items[node_id])
        click_in_tree(self.window, self.gestures, node_id)
        self.gestures.settle()

    def option(self, name, activity, *measures, **fields):
        """Each measure is an input, and its values where the score is 0 and where it is 1."""
        self.editor.setFocus()
        self.gestures.key("O")
        self.gestures.type(name)
        self.gestures.key("Return")
        self.set(work=[activity], **fields)
        for text, low, high in measures:
            self.editor.setFocus()
            self.gestures.key("C")
            self.type_in(self.editor.curve.input, text)
            self.set(high=high, low=low)

    def id_of(self, option):
        return next(one.id for one in every(self.document.project, Option) if one.name == option)


def import_level(me, answers, qtbot, tmp_path):
    tiles = np.zeros((20, 30), int)
    tiles[4:8, 8] = tiles[12:16, 8] = tiles[4:8, 21] = tiles[12:16, 21] = tiles[9:11, 14:16] = 1
    layer = tile_layer(tiles.ravel().tolist(), size=(30, 20))
    answers.append(written(tmp_path, "yard.tmx", tmx(layer, size=(30, 20), tile=(16, 16))))
    me.gestures.key("Ctrl+I")
    press(me.gestures, me.window.findChild(ImportDialog), "Import")
    me.gestures.activate(me.window)
    table = Table(me.gestures, me.editor)
    table.tool("G")
    dialog = [one for one in table.editor.findChildren(QDialog) if one.isVisible()][-1]
    dialog.tours.step(-1)
    press(me.gestures, dialog, "Generate")
    qtbot.waitUntil(lambda: len(table.level.waypoints) == 12, timeout=PATIENCE)
    me.gestures.activate(me.window)
    table.look(15, 10, zoom=12)
    for tag, x in (("west", 2), ("east", 28)):
        table.tool("N")
        me.gestures.fill(table.canvas.tool.tag, tag)
        table.click((x, 3), (x, 10), (x, 17))


def set_up_the_match(me):
    me.new("stats", "health", vital=True)
    me.new("stats", "ammo", high=40, start=40)
    for name, stat in (("Medkit", "health"), ("Shells", "ammo")):
        me.new("object_types", name, pickup=["Used at once"], on_touch=True, respawn=8)
        me.add("effects", stat=[stat], amount=50)
    me.new("weapons", "Rifle", damage=24, rate=4, magazine=8, ammunition=["ammo"], spread=3)
    me.new("abilities", "Grenade", aimed=["At a place"], radius=3, damage=25)
    me.new("abilities", "Shield", duration=2, damage_taken=0.3)
    me.new("influence_maps", "Unseen", measures=["Time since seen"])
    me.open(me.document.project.archetypes[0].id)
    me.set(name="Bot", sight_range=18, sight_angle=160, memory=4)
    me.set(weapons=["Rifle"], abilities=["Grenade"])
    rows = named(me.window.inspector, "abilities").parentWidget()
    me.gestures.click(rows.button, rows.button.rect().center())
    me.set(abilities1=["Shield"])
    me.open(me.document.scenario.id)
    me.set(respawn=2, score_limit=10)
    me.add("teams", name="Blue", spawn_tag="west")
    me.add("teams", name="Red", spawn_tag="east")


def build_brain(me):
    brain_id = me.document.project.brains[0].id
    me.open(brain_id)
    me.add("parameters", name="keep_away", value=8)
    desk = Desk(me.gestures, me.editor)
    desk.view.look_at(QPointF(250, 200), 0.7)
    desk.add("Combat", (100, 60))
    for lane in ("Legs", "Aim"):
        desk.add(lane, (350, 380))
        me.set(work=["Choose by utility"], momentum=0.3)
        desk.nest(lane, "Combat")
    desk.select("Combat")
    me.set(kind=["Parallel"])
    legs, aim = (desk.state(lane).work.id for lane in ("Legs", "Aim"))

    me.open(legs)
    near, healthy, hurt = ("distance(target)", 40, 0), ("health", -100, 100), ("health", 80, 30)
    dodge = {"around": "target", "distance": "keep_away", "commitment": 2}
    me.option("Attack", "Strafe", near, healthy, targets="known_enemies", **dodge)
    point = {"where": "target", "commitment": 1}
    wary = {"condition": "any(known_enemies)", "weight": 2}
    me.option("Cover", "Take cover", near, hurt, targets="cover", **wary, **point)
    support = ("allies_near", 0, 2)
    me.option("Flank", "Take cover", support, targets="flank", stay=0, cooldown=5, **point)
    heal = {"what": "target", "condition": "health < 35", "rank": 1}
    me.option("Heal", "Pick up", near, targets='pickups("Medkit")', **heal)
    rearm = {"what": "target", "condition": "ammo < 5", "weight": 2}
    me.option("Rearm", "Pick up", near, targets='pickups("Shells")', **rearm)
    unseen = ('influence("Unseen", target)', -1, 30)
    roam = {"to": "target", "within": 2, "fallback": True, "commitment": 3}
    me.option("Roam", "Move to", unseen, targets='waypoints("patrol")', **roam)

    me.open(aim)
    me.option("Fire", "Shoot", near, ("threat(target)", -60, 30), targets="enemies", who="target")
    me.option("Load", "Reload", ("loaded", 1, 0), weight=0.2)
    bomb = {"ability": '"Grenade"', "on": "target", "commitment": 1}
    ready = {"targets": "enemies", "condition": 'ability_ready("Grenade")'}
    me.option("Bomb", "Use ability", ("distance(target)", 10, 7), **ready, **bomb)
    guard = {"ability": '"Shield"', "condition": 'ability_ready("Shield")'}
    me.option("Guard", "Use ability", ("threat", 10, 30), **guard)
    return legs


def derive_and_place(me):
    keep_away = f"{me.document.project.brains[0].parameters[0].id}.value"
    for name, team, gap, body in (
        ("Sniper", "Blue", 13, {"aim_error": 0.5}),
        ("Rusher", "Red", 4, {"speed": 4.5}),
    ):
        me.new("archetypes", name, parent=["Bot"], team=team, **body, **{keep_away: gap})
    # What Rusher overrides is written out, with a way back; the rest is greyed and inherited.
    own, inherited = (named(me.window.inspector, name) for name in ("speed", "sight_range"))
    assert (own.text(), inherited.text(), inherited.placeholderText()) == ("4.5", "", "18")
    assert own.parentWidget().revert.isVisible()
    assert not inherited.parentWidget().revert.isVisible()
    assert named(me.window.inspector, "weapons").currentText() == "Rifle (inherited)"

    me.open(me.document.scenario.map)
    table = Table(me.gestures, me.editor)
    table.look(15, 10, zoom=12)
    for kind, x in (("Sniper", 3), ("Rusher", 27)):
        table.tool("A")
        pick(me.gestures, table.canvas.tool.archetype, kind)
        table.click((x, 4), (x, 10), (x, 16))
    for kind, x in (("Medkit", 11), ("Shells", 18)):
        table.tool("O")
        pick(me.gestures, table.canvas.tool.type, kind)
        table.click((x, 2), (30 - x, 18))


def watch_a_match(project, seed):
    """Steps a match to its end, checking on every tick, and says what was done."""
    simulation = Simulation(project, seed=seed)
    arena, options = simulation.arena, {one.id: one.name for one in every(project, Option)}
    (chart,) = arena.brains.interpreters.values()
    legs, memory = chart.program.deciders[0], arena.brains.mind.memory
    names = {key: branch.node.name for key, branch in legs.branches.items()}
    fired, on_the_move, hurt_for, stale_for = np.zeros(6), 0, np.zeros(6), np.zeros(6)
    while not simulation.finished and simulation.seconds < 120:
        simulation.step()
        a, doing = arena.agents, np.array([names.get(key, "") for key in memory[legs.choice]])
        moving = np.hypot(*a.velocity.T) > 1
        on_the_move += ((a[columns.FIRED] > fired) & moving).sum()
        fired = a[columns.FIRED].copy()

        target = memory[legs.target]
        stale_for = (stale_for + 1) * ((doing == "Attack") & a.dead[target.clip(0, 5)])
        assert stale_for.max() <= 1, "a dead target is dropped"
        health = memory[stat_field(project.stats[0].id)]
        medkit = any(arena.props.type_of(row).name == "Medkit" for row in arena.props.present())
        hurt_for = (hurt_for + 1) * ((health < 35) & (doing == "Attack") & a.alive & medkit)
        assert hurt_for.max() < 40, "low health overrides a commitment of 2 s"
        held = a.position[(doing == "Cover") & a.planted]
        assert len(np.unique(held.round(), axis=0)) == len(held), "nobody shares cover"
    chosen = [e for e in simulation.journal.entries if e.kind == "choice"]
    changes = sum(len(e.rows) for e in chosen if options[e.node] in names.values())
    assert changes / 6 / simulation.seconds < 1, "the legs do not dither"
    assert on_the_move > fired.sum() / 2
    assert (simulation.ended_by(), scores(arena)[1].max() >= 10) == ("Score limit", True)
    return {options[entry.node] for entry in chosen}


def tune_while_it_runs(me, legs, qtbot):
    playback = me.window.playback
    me.open(legs)
    editor = me.editor
    roam = me.document.find(me.id_of("Roam"), Option)
    editor.reveal(roam.considerations[0].id)  # Scrolls to it.
    click_row(editor, roam.considerations[0].id)
    press(me.gestures, me.window.toolbar, "Play")
    qtbot.waitUntil(lambda: playback.simulation.tick > 9, timeout=PATIENCE)
    editor.decision.tabs.setCurrentIndex(MAP)
    qtbot.waitUntil(lambda: len(editor.curve.plot.dots) > 0 and editor.outline.scores[roam.id] > 0)
    drag_handle(me.gestures, editor, "Start", 0, 1, release=False)
    tick = playback.simulation.tick
    qtbot.waitUntil(lambda: playback.simulation.tick > tick + 9, timeout=PATIENCE)
    assert np.asarray(editor.curve.plot.dots)[:, 1] == pytest.approx(1, abs=0.03)
    qtbot.waitUntil(lambda: editor.outline.scores[roam.id] > 0.95)
    qtbot.waitUntil(lambda: (editor.decision.map.regions.winners >= 0).any())
    assert playback.simulation.project is me.document.project
    me.gestures.key("Escape")
    press(me.gestures, me.window.toolbar, "Pause")


def test_deathmatch_bots_are_built_played_and_tuned(
    window, gestures, answers, qtbot, tmp_path, monkeypatch
):
    ids = itertools.count()  # Draws are keyed by ids, so this makes it the same match every time.
    monkeypatch.setattr(secrets, "token_hex", lambda size: f"{next(ids):0{2 * size}x}")
    me = Designer(window, gestures)
    import_level(me, answers, qtbot, tmp_path)
    set_up_the_match(me)
    legs = build_brain(me)
    derive_and_place(me)
    project = window.document.project
    assert [problem.message for problem in problems(project, CATALOGUE)] == []
    done = watch_a_match(project, seed=0)
    assert done >= {"Attack", "Cover", "Flank", "Heal", "Roam", "Fire", "Load", "Bomb", "Guard"}
    tune_while_it_runs(me, legs, qtbot)
