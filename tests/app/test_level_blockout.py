"""Blocking out a stealth level and manning it, from File > New, by mouse and keyboard alone."""

import pytest
import shapely
from forms import named, pick
from map_gestures import Table
from PySide6.QtGui import QColor, QImage

from mindyard.model.geometry import polygon_of


def trace_floor_plan(table, gestures, answers, tmp_path):
    plan = QImage(600, 400, QImage.Format.Format_RGB32)
    plan.fill(QColor("white"))
    plan.save(str(tmp_path / "plan.png"))
    answers.append(tmp_path / "plan.png")
    table.run("Reference image…")
    table.tool("M")
    table.drag((0, 0), (15, 0))
    gestures.fill(table.canvas.tool.true_length, "10")
    table.look(10, 7)
    table.tool("W")
    table.click((0, 0), (20, 0), (20, 13), (0, 13), (0, 0))
    table.drag((10, 0), (10, 9))
    table.drag((10, 10), (10, 13))
    table.tool("E")
    table.drag((4, 4), (6, 5.5), shift=True)
    for key, material, corners in (
        ("R", "Glass", [(13, 5), (16, 5.5)]),
        ("E", "Bush", [(16, 9), (19, 12)]),
        ("R", "Dark zone", [(1, 9), (6, 12)]),
    ):
        table.tool(key, material)
        table.drag(*corners)
    table.tool("D")
    table.click((10, 3))


def lay_patrols(table, gestures, window):
    table.tool("T")
    table.click((2, 2), (8, 2))
    table.drag((8, 8), (6, 8))
    table.click((2, 8), (2, 2))
    pick(gestures, table.canvas.tool.mode, "Back and forth")
    table.click((12, 2), (18, 2), (18, 7))
    table.key("Return")
    table.tool("V")
    table.click((18, 7))
    gestures.fill(named(window.inspector, "wait"), "3")
    gestures.fill(named(window.inspector, "facing"), "90")
    table.tool("A")
    table.click((4, 2), (14, 2))


def test_a_level_is_traced_and_manned_and_its_narrow_gap_is_found(
    window, gestures, answers, qtbot, tmp_path
):
    table = Table(gestures, window.workspace.editor)
    trace_floor_plan(table, gestures, answers, tmp_path)
    lay_patrols(table, gestures, window)
    level, document = table.level, window.document

    def blocks(point):
        (found,) = (o for o in level.obstacles if polygon_of(o).contains(shapely.Point(point)))
        return found.blocks_movement, found.blocks_sight

    assert level.backdrop.scale * 600 == pytest.approx(20)
    assert [blocks(point) for point in ((0, 6), (5, 5), (14, 5.2), (17.5, 10.5))] == [
        (True, True),
        (True, True),
        (True, False),
        (False, True),
    ]
    assert len(level.doors) == 1 and level.zones[0].light < 0.5
    loop, beat = level.routes
    assert (loop.mode, loop.stops[2].wait, loop.stops[2].facing) == ("loop", 2, 180)
    assert (beat.mode, beat.stops[2].wait, beat.stops[2].facing) == ("back and forth", 3, 90)
    guards = document.scenario.agents
    assert [guard.route for guard in guards] == [loop.id, beat.id]
    assert {guard.archetype for guard in guards} == {document.project.archetypes[0].id}

    def gaps():
        return [problem for problem in document.problems if "too narrow" in problem.message]

    qtbot.waitUntil(lambda: bool(gaps()))
    (gap,) = gaps()
    assert gap.position == pytest.approx((10, 9.5), abs=0.25)
    table.look(500, 500)
    listed = window.reports.problems
    row = listed.model().index(document.problems.index(gap), 1)
    gestures.click(listed, listed.visualRect(row).center())
    assert table.canvas.visible_rect().contains(*gap.position)


def test_the_windows_edit_keys_work_on_the_map(window, gestures):
    table = Table(gestures, window.workspace.editor)
    table.look()
    table.tool("R")
    table.drag((4, 4), (10, 10))
    table.key("Ctrl+D", "Ctrl+X", "Ctrl+V")
    assert [table.box(each)[0] for each in table.level.obstacles] == [4, 4.5]
    table.click((10.5, 10.5))
    table.key("Delete")
    assert len(table.level.obstacles[1].outline) == 3
    table.key("Delete")
    table.tool("P")
    table.click((12, 2), (16, 2), (16, 3))
    table.key("Ctrl+Z")
    assert len(table.level.obstacles) == 1 and len(table.canvas.tool.points) == 2
