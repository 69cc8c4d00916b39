import pytest

from mindyard import load
from mindyard.engine.evidence.checking import run_checks
from mindyard.engine.evidence.runner import Runner
from mindyard.model import files


@pytest.mark.parametrize("sample", files.samples())
def test_every_sample_ships_with_checks_that_pass(sample):
    results = run_checks(load(sample), Runner())
    assert results
    assert [(one.check.name, one.message) for one in results if not one.passed] == []
