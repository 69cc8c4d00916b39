"""Two guards who share a brain, and a played intruder: from File > New, by gestures alone."""

import pytest
from building import run_until, states, value
from designer import Designer
from forms import pick
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

WALKER, SENTRY, THIEF = range(3)


def lay_out_level(designer):
    """A wall with a way round its south end; a fenced pen; and a bush to hide in."""
    designer.create("archetypes", "Thief", brain="None", speed=6)
    table = designer.at_map(10, 8)
    table.tool("W")
    table.drag((10, 0), (10, 10))
    table.tool("W", "Glass")
    table.click((1, 6), (4, 6), (4, 9), (1, 9), (1, 6))
    designer.fill(blocks_sound=True)  # Unticked, it is a fence.
    table.tool("R", "Bush")
    table.drag((17, 13), (20, 16))
    table.tool("T")
    table.click((2, 2), (8, 2), (8, 4), (2, 4), (2, 2))
    table.tool("A")
    pick(designer.gestures, table.canvas.tool.archetype, "Guard")
    table.click((2, 2))
    table.drag((13, 4), (16, 4))
    pick(designer.gestures, table.canvas.tool.archetype, "Thief")
    table.click((18.5, 14.5))


def build_brain(designer):
    desk = designer.at_chart(0.45)
    designer.add("variables", name="lead", type="Point")
    for x, parent, children in (
        (60, "Calm", ("Patrol", "Rest", "Resume")),
        (420, "Suspicious", ("Turn", "Investigate")),
        (780, "Alert", ("Chase", "Search")),
    ):
        desk.add(parent, (x, 60))
        for child in children:
            desk.select(parent)
            choose_inside = desk.editor.menus.context_menu(desk.title(parent))
            adding = next(a.menu() for a in choose_inside.actions() if a.text() == "Add inside")
            adding.actions()[3 if child == "Resume" else 0].trigger()
            desk.enter(child)
    for name, fields in {
        "Patrol": {"work": "Follow route", "speed": 1.5},
        "Rest": {"work": "Look around"},
        "Turn": {"work": "Face", "towards": "lead"},
        "Investigate": {"work": "Move to", "to": "lead"},
        "Chase": {"work": "Chase", "speed": 1},
        "Search": {"work": "Search", "around": "lead", "places": 1},
    }.items():
        show(desk).select(name)
        designer.fill(**fields)
    for source, target, words, lead in (
        ("Patrol", "Rest", "after 60 s", ""),
        ("Rest", "Patrol", "on success", ""),
        ("Calm", "Suspicious", "on heard", "event_point"),
        ("Calm", "Suspicious", "suspicion > 0.3 and sees(enemy)", "last_seen"),
        ("Calm", "Search", "on alarm", "event_point"),
        ("Turn", "Investigate", "on success", ""),
        ("Investigate", "Turn", "on heard", "event_point"),
        ("Investigate", "Resume", "on success", ""),
        ("Investigate", "Search", "on failure", ""),
        ("Suspicious", "Alert", "suspicion >= 1", ""),
        ("Chase", "Search", "not sees(enemy) for 3 s", "last_seen"),
        ("Search", "Resume", "on success", ""),
    ):
        show(desk).select(source)  # The ends of a selected arrow would be in the way.
        desk.connect(source, target, words)
        if lead:
            designer.add("actions", "Assign", variable="lead", value=lead)
    show(desk).select("Chase")
    designer.add("on_entry", "Send", event="alarm", point="last_seen", to="Earshot", radius=25)


def show(desk):
    desk.editor.sheet.settle()
    desk.view.fit_all()
    return desk


def throw(designer, point):
    canvas = designer.window.workspace.arena.canvas
    canvas.setFocus()
    designer.gestures.move(canvas, point)
    designer.gestures.key("N")
    designer.playback.step(2)


def noises_are_looked_into(designer):
    designer.playback.step(30)
    simulation = designer.simulation
    heading_for = simulation.arena.agents.goal[WALKER].tolist()
    throw(designer, (5, -3))
    run_until(simulation, lambda: states(simulation) == "Investigate", 2)
    throw(designer, (0, 0))
    assert states(simulation) in ("Turn", "Investigate") and value(simulation, "lead") == [0, 0]
    run_until(simulation, lambda: states(simulation) == "Patrol", 8)
    simulation.step(2)
    assert simulation.arena.agents.goal[WALKER].tolist() == heading_for == [8, 2]
    designer.playback.reset()


def an_unreachable_goal_leads_to_search(designer):
    designer.playback.step()
    throw(designer, (2.5, 7.5))
    run_until(designer.simulation, lambda: states(designer.simulation) == "Search", 3)
    designer.playback.reset()


def play_the_intruder(designer):
    canvas, playback = designer.window.workspace.arena.canvas, designer.playback
    designer.gestures.click(canvas, (18.5, 14.5))
    designer.gestures.key("P")
    playback.pause()
    simulation = designer.simulation

    def hold(key, ticks):
        QTest.keyPress(canvas, key)
        playback.step(ticks)
        QTest.keyRelease(canvas, key)

    hold(Qt.Key.Key_W, 50)
    run_until(simulation, lambda: states(simulation, SENTRY) == "Chase", 3)
    playback.step(2)
    shouted = value(simulation, "lead", WALKER)
    assert states(simulation, WALKER) == "Search" and value(simulation, "enemy == nobody", WALKER)
    assert shouted == pytest.approx(simulation.arena.agents.position[THIEF], abs=0.5)
    hold(Qt.Key.Key_D, 110)
    throw(designer, (20, 0))
    run_until(simulation, lambda: states(simulation, SENTRY) == "Search", 4)
    assert value(simulation, "unseen_for", SENTRY) == pytest.approx(3, abs=0.3)
    run_until(simulation, lambda: value(simulation, "distance(lead) < 1", WALKER), 12)
    assert value(simulation, "distance(true_position(one_of(all_enemies)))", WALKER) > 20
    designer.gestures.key("R")


def test_guards_are_built_roused_and_outrun_and_the_run_is_kept(window, gestures):
    designer = Designer(window, gestures)
    lay_out_level(designer)
    build_brain(designer)
    noises_are_looked_into(designer)
    an_unreachable_goal_leads_to_search(designer)
    play_the_intruder(designer)
    (recording,) = designer.document.scenario.recordings
    assert {"possess", "drive", "noise"} <= {cue[1] for cue in recording.cues}
    tick, digest = designer.simulation.tick, designer.simulation.digest()
    gestures.key("Shift+F5")
    designer.playback.step(tick)
    assert designer.simulation.digest() == digest
    designer.document.find_problems()
    assert not [problem for problem in designer.document.problems if problem.severity == "error"]
