"""Every scenario of every sample, whatever is added to them."""

from importlib.resources import files

import pytest

import mindyard

SUFFIX = ".mindyard.json"
NAMES = sorted(f.name for f in files("mindyard.projects").iterdir() if f.name.endswith(SUFFIX))
SAMPLES = {name.removesuffix(SUFFIX): mindyard.load(name.removesuffix(SUFFIX)) for name in NAMES}
SCENARIOS = [(name, one.name) for name, project in SAMPLES.items() for one in project.scenarios]


@pytest.mark.parametrize(("sample", "scenario"), SCENARIOS)
def test_a_world_in_a_batch_equals_the_same_seed_alone(sample, scenario, slow):
    project, seeds = SAMPLES[sample], (7, 0, 3) if slow else (7, 0)
    batch = mindyard.Simulation(project, scenario, seeds)
    agents = batch.arena.agents.size // len(seeds)
    ticks = (8 if agents > 1000 else 60 if agents > 50 else 200) * (10 if slow else 1)
    batch.step(ticks)
    for world in range(0 if slow else 1, len(seeds)):
        alone = mindyard.Simulation(project, scenario, seeds[world])
        alone.step(ticks)
        assert batch.digest(world) == alone.digest()
