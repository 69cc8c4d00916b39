"""What names another part in a text follows that part when it is copied or renamed."""

import pytest
from building import agent, brain, project

import mindyard
from mindyard.engine.catalogue import CATALOGUE
from mindyard.model import edits
from mindyard.model.base import Named
from mindyard.model.combat import Team
from mindyard.model.copying import fresh_copies
from mindyard.model.experiments import Knob, Tuning
from mindyard.model.problems import problems
from mindyard.model.project import Project
from mindyard.model.renaming import rename, usages
from mindyard.model.scenarios import Recording, SpawnGroup
from mindyard.model.sides import teams_of
from mindyard.model.tree import every, get


def recorded():
    cues = [(0, "possess", "one", 0, 0, 0, ""), (1, "invite", "one", 0, 0, 0, "wave#3")]
    cues += [(2, "say", "one", 0, 0, 0, "one"), (3, "spawn", "", 0, 0, 0, "hero")]
    scene = {"groups": [SpawnGroup(id="wave", archetype="hero")]}
    scene["recordings"] = [Recording(id="take", cues=cues)]
    return project(brain(), agents=[agent(id="one")], scene=scene)


def test_a_copied_scenarios_recordings_play_its_own_agents():
    (copy,) = fresh_copies(recorded().scenarios)
    one, wave = copy.agents[0].id, copy.groups[0].id
    named = [(cue[2], cue[6]) for cue in copy.recordings[0].cues]
    assert named == [(one, ""), (one, f"{wave}#3"), (one, "one"), ("", "hero")]


def test_deleting_a_recorded_agent_is_foretold_and_then_reported():
    made = recorded()
    assert [user.id for user in usages(made, "one", CATALOGUE)] == ["take"]
    assert "take" in {problem.node for problem in problems(edits.remove(made, "one"), CATALOGUE)}


def test_a_tuning_copied_with_what_it_tunes_tunes_the_copy():
    tuning = Tuning(knobs=[Knob(path="hero.speed")])
    hero, copy = fresh_copies([project(brain()).archetypes[0], tuning])
    assert copy.knobs[0].path == f"{hero.id}.speed"


def test_a_tuning_follows_its_teams_new_name():
    world = {"tunings": [Tuning(team="Hero")]}
    made = project(brain(), world=world, scene={"teams": [Team(id="team", name="Hero")]})
    assert rename(made, "team", "Red", CATALOGUE).tunings[0].team == "Red"


@pytest.mark.parametrize(
    ("more", "team"),
    [
        ({}, "Knight"),
        ({"scene": {"teams": [Team(name="Hero")]}}, "Hero"),
        ({"agents": [agent(), agent(archetype="other", team="Hero")]}, "Hero"),
        ({"world": {"tunings": [Tuning(team="Hero")]}}, "Hero"),
    ],
)
def test_a_renamed_archetype_stays_in_a_team_that_others_name(more, team):
    renamed = rename(project(brain(), **more), "hero", "Knight", CATALOGUE)
    assert teams_of(renamed, renamed.scenarios[0]) == [team]


def test_no_rename_makes_a_learned_table_stale():
    made = mindyard.load("gridworld")
    for node_id in [node.id for node in every(made, Named) if node.name]:
        made = rename(made, node_id, get(made, node_id, Named).name + "_too", CATALOGUE)
    assert not problems(made, CATALOGUE)


def test_no_two_kinds_of_part_share_a_name():
    """References, the clipboard and the schema all go by it."""
    assert not [name for name in Project.model_json_schema()["$defs"] if "__" in name]
