import pytest
from building import agent, brain, does, go, project, state

from mindyard.engine.catalogue import CATALOGUE
from mindyard.engine.evidence.checking import run_checks
from mindyard.engine.evidence.runner import Runner
from mindyard.model.checks import Check
from mindyard.model.problems import problems
from mindyard.model.renaming import rename
from mindyard.model.scenarios import Ending, Metric, SpawnGroup
from mindyard.model.work import Option, Utility

# A until 1 s, B until 3 s, C until 4 s, and round again.
CLOCKWORK = brain(
    state("A", go("B", after=1)), state("B", go("C", after=2)), state("C", go("A", after=1))
)
COIN = brain(state("Heads"), state("Tails"), start="random")
A, B, C = (f'in_state("{name}")' for name in "ABC")


def result(mind=CLOCKWORK, *, agents=None, scene=None, **fields):
    check = Check(**{"seeds": 2, **fields})
    made = project(mind, agents=agents, seconds=6, scene=scene, world={"checks": [check]})
    return run_checks(made, Runner())[0]


@pytest.mark.parametrize(
    ("fields", "failing_tick"),
    [
        ({"kind": "always", "condition": "time < 100"}, None),
        ({"kind": "always", "condition": f"not {C}"}, 90),
        ({"kind": "never", "condition": B}, 30),
        ({"kind": "never", "condition": B, "start": 3.5}, 150),
        ({"kind": "never", "condition": B, "seconds": 0.9}, None),
        ({"kind": "eventually", "condition": C}, None),
        ({"kind": "eventually", "condition": C, "within": 3}, None),
        ({"kind": "eventually", "condition": C, "within": 2.9}, 87),
        ({"kind": "eventually", "condition": A, "start": 2, "within": 1}, 90),
        ({"kind": "eventually", "condition": "no"}, 180),
        ({"kind": "after", "after": B, "condition": C, "within": 2}, None),
        ({"kind": "after", "after": B, "condition": C, "within": 1.5}, 75),
        ({"kind": "after", "after": B, "condition": C}, 180),
        ({"kind": "after", "after": A, "condition": "time < 2", "within": 1}, 150),
    ],
)
@pytest.mark.parametrize("over", ["each agent", "any agent"])
def test_a_check_fails_at_the_very_tick(fields, failing_tick, over):
    found = result(over=over, **fields)
    assert found.passed == (failing_tick is None), found.message
    assert [at.tick for at, _ in found.failures] == [failing_tick] * (0 if found.passed else 2)


def test_agents_are_judged_each_or_as_a_world():
    two = [agent(0, 0, id="left"), agent(5, 0, id="right", name="Rita")]
    asked = {"agents": two, "kind": "always", "condition": "x(here) < 1"}
    each = result(**asked)
    assert (each.failures[0][0].agent, each.failures[0][1]) == (1, "Rita: it stopped holding")
    assert result(**asked, over="any agent").passed
    assert not result(**asked, over="all agents").passed
    assert result(**asked, agent="left").passed


def test_a_share_of_the_seeds_may_be_enough():
    asked = {"kind": "always", "condition": 'in_state("Heads")', "seeds": 100}
    share = result(COIN, **asked).share
    assert 0.3 < share < 0.7
    assert result(COIN, **asked, share=round(share * 100)).passed
    assert not result(COIN, **asked, share=round(share * 100) + 1).passed


def test_a_check_that_tests_nothing_does_not_pass():
    assert "trigger never came" in result(kind="after", after="no", condition="yes").message
    unreached = result(kind="after", after="yes", condition="no", within=1000)
    assert not unreached.passed and "ended before its deadline" in unreached.message
    assert not result(kind="never", who="other", condition="yes").passed
    broken = result(kind="never", condition="in_stat(1)")
    assert broken.broken
    assert not broken.passed


def test_the_tick_that_ends_a_run_is_judged():
    scene = {"endings": [Ending(condition=B)]}
    assert result(scene=scene, condition=B).passed
    assert not result(scene=scene, condition=C, within=5).passed
    assert not result(scene=scene, kind="never", condition=B).passed


def test_a_latecomer_gets_its_own_time():
    scene = {"groups": [SpawnGroup(archetype="hero", count=1, at=2)]}
    assert result(scene=scene, condition=B, within=1.1, seconds=6).passed


def test_bounds_on_a_metric_hold_for_each_run_or_for_the_mean():
    scene = {"metrics": [Metric(id="heads", name="Heads", value='in_state("Heads")')]}
    asked = {"scene": scene, "kind": "metric", "metric": "heads", "seeds": 60, "seconds": 0.2}
    assert result(COIN, **asked, low=0, high=1).passed
    assert "Heads was 0, under 0.3" in result(COIN, **asked, low=0.3).message
    assert result(COIN, **asked, low=0.3, high=0.7, bounds="the mean").passed
    assert not result(COIN, **asked, high=0.1, bounds="the mean").passed


def test_checks_can_tell_what_an_agent_does_and_who_sees_it():
    options = [Option(name="Idle", work=does("wait", seconds=9)), Option(name="Run", weight=0.5)]
    mind = brain(state("A", work=Utility(options=options)))
    assert result(mind, condition='doing("Idle")', within=0.1).passed
    assert result(mind, kind="never", condition='doing("Run")').passed
    facing_away = [agent(0, 0), agent(3, 0, "other")]
    assert result(agents=facing_away, who="other", condition="spotted", within=1).passed
    assert result(agents=facing_away, who="hero", kind="never", condition="spotted").passed


def test_a_check_follows_a_rename():
    made = project(CLOCKWORK, world={"checks": [Check(condition=B)]})
    made = rename(made, "B", "Busy", CATALOGUE)
    assert made.checks[0].condition == 'in_state("Busy")'
    assert not [p for p in problems(made, CATALOGUE) if p.severity == "error"]
