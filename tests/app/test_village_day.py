"""A village with needs: from File > New, by gestures alone."""

import pytest
from building import run_until, states, value
from designer import Designer
from forms import named, pick, press
from village_parts import assert_claims_are_sound, holders


def define_needs(designer):
    designer.create("stats", "hunger", start=60, spread=5, rate=0.5, better="Low")
    designer.create("stats", "energy", start=30, spread=5, rate=-0.2)
    designer.create("stats", "company", start=40, spread=5, rate=-0.2)
    designer.open(designer.project.scenarios[0])
    designer.fill(day_length=48, start_hour=23)
    designer.add("events", at=4, event="fire")
    designer.add("events", at=7, event="safe")


def define_object(designer, kind, effect=None, **use):
    designer.create("object_types", kind)
    card = designer.add("uses", **use)
    if effect:
        designer.add("effects", within=card, stat=effect[0], amount=effect[1], when="Per second")
    return card


def define_objects(designer):
    designer.create("object_types", "Water", pickup="Carried")
    designer.create("object_types", "Meal", pickup="Carried")
    designer.add("effects", stat="hunger", amount=-60)
    bed = define_object(designer, "Bed", ("energy", 10), name="Sleep", duration=7, queue=0)
    designer.add("points", within=bed)
    define_object(designer, "Well", name="Fetch", duration=1, gives="Water", capacity=2)
    define_object(designer, "Stove", name="Cook", duration=2, takes="Water", gives="Meal")


def place(designer, **objects):
    table = designer.at_map()
    table.tool("O")
    for kind, point in objects.items():
        pick(designer.gestures, table.canvas.tool.type, kind)
        table.click(point)
    return table


def add_option(designer, name, considerations, steps=(), **fields):
    gestures, editor = designer.gestures, designer.window.workspace.editor
    editor.setFocus()
    gestures.key("O")
    gestures.type(name)
    gestures.key("Return")
    designer.fill(**fields)
    for activity, argument in steps:
        designer.add("steps", work=activity, **argument)
    if steps:
        designer.fill(resume=True)
    for measure in considerations:
        editor.setFocus()
        gestures.key("C")
        gestures.type(measure)
        gestures.key("Return")
        gestures.activate(designer.window)


MEAL = (
    ("Use", {"what": 'nearest(offers("Fetch"))'}),
    ("Use", {"what": 'nearest(offers("Cook"))'}),
    ("Consume", {"item": '"Meal"'}),
)


def build_brain(designer):
    desk = designer.at_chart(0.5)
    desk.add("Living", (200, 200))
    desk.add("Fire", (650, 450))
    designer.fill(work="Look around")
    desk.connect("Living", "Fire", "on fire")
    desk.connect("Fire", "Living", "on safe")
    desk.select("Living")
    designer.fill(work="Choose by utility")
    press(designer.gestures, designer.window.inspector, "open decider")
    reasons = "benefit(target)", "1 - distance(target) / 60", "1 - wait_for(target) / 20"
    add_option(designer, "Use", reasons, work="Use", targets="offers", what="target", commitment=12)
    add_option(designer, "Eat", ['need("hunger") - 0.4'], MEAL, work="A sequence", commitment=20)


def test_villagers_meet_their_needs_share_fairly_and_resume_after_a_fire(window, gestures):
    designer = Designer(window, gestures)
    define_needs(designer)
    define_objects(designer)
    table = place(designer, Bed=(10, 3), Well=(6, 9), Stove=(16, 9))
    table.tool("Shift+A")
    gestures.fill(table.canvas.tool.count, "2")
    table.drag((10, 8), (12, 8))
    build_brain(designer)
    window.document.find_problems()
    assert window.document.problems == []

    sleepers = set()
    for seed in range(6):  # Both want the one bed in the same tick.
        gestures.fill(window.transport.seed, str(seed))
        designer.playback.step(3)
        (sleeper,) = (one for one in (0, 1) if value(designer.simulation, 'using("Sleep")', one))
        sleepers.add(sleeper)
    assert sleepers == {0, 1}

    simulation = designer.simulation
    cook = 1 - sleeper
    assert value(simulation, "hunger", 0) != value(simulation, "hunger", 1)
    run_until(simulation, lambda: states(simulation, 0) == states(simulation, 1) == "Fire", 5)
    assert holders(simulation) == [] and value(simulation, "hour") == pytest.approx(1, abs=0.1)
    assert value(simulation, 'carrying("Water")', cook) == 1
    run_until(simulation, lambda: states(simulation, cook) == "Living", 4)
    for one in (sleeper, cook):
        run_until(simulation, lambda one=one: value(simulation, "hunger < 30", one), 60)
        assert value(simulation, "carrying", one) == 0
    assert_claims_are_sound(simulation)

    brain, lonely = designer.project.brains[0], value(simulation, "company")
    define_object(designer, "Bench", ("company", 10), name="Sit", capacity=2)
    place(designer, Bench=(10, 11))
    run_until(simulation, lambda: value(simulation, "company") > lonely + 30, 40)
    assert designer.simulation is simulation and designer.project.brains[0] is brain


def test_a_group_overrides_a_stat(window, gestures):
    designer = Designer(window, gestures)
    hunger = designer.create("stats", "hunger")
    table = designer.at_map()
    table.tool("Shift+A")
    table.click((10, 8))
    gestures.settle()
    named(window.inspector, hunger.id).toggle()
    designer.fill(**{f"{hunger.id}.start": 12})
    designer.playback.step()
    assert value(designer.simulation, "hunger", 4) == 12
