import importlib.util
import io
import os
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "dev.py"


@pytest.fixture
def dev(tmp_path, monkeypatch):
    """The script in a pretend checkout. `ran` lists the commands that it would have run."""
    (tmp_path / "scripts").mkdir()
    (tmp_path / "pyproject.toml").write_text("one")
    (tmp_path / "scripts" / "dev.py").write_bytes(SCRIPT.read_bytes())
    spec = importlib.util.spec_from_file_location("dev", tmp_path / "scripts" / "dev.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.ran, module.succeeds = [], True

    def set_up(*words):
        module.ran.append(" ".join(map(str, words)))
        module.PROGRAMS.mkdir(parents=True, exist_ok=True)
        module.PYTHON.touch()
        return module.succeeds

    monkeypatch.setattr(module, "set_up", set_up)
    return module


def installs(dev, tools):
    dev.ran.clear()
    dev.install(tools)
    return any("pip install" in command for command in dev.ran)


def test_it_installs_only_when_something_is_new(dev):
    assert [installs(dev, tools) for tools in (False, False, True, True, False)] == [1, 0, 1, 0, 0]
    (dev.ROOT / "pyproject.toml").write_text("two")
    assert installs(dev, False)


def test_a_failed_installation_is_tried_again(dev):
    installs(dev, False)
    dev.succeeds = False
    with pytest.raises(SystemExit, match="installation failed"):
        dev.install(True)
    dev.succeeds = True
    assert installs(dev, True)


@pytest.mark.parametrize(
    ("user", "typed", "expected"),
    [
        (0, None, "apt-get install x"),
        (7, "y\n", "sudo apt-get install x"),
        (7, "\n", None),
        (7, None, None),
    ],
)
def test_libraries_are_installed_by_root_or_with_consent(dev, monkeypatch, user, typed, expected):
    system = {
        "missing_libraries": lambda x11: ["libx.so"],
        "explain_missing": str,
        "install_command": lambda missing: ["apt-get", "install", "x"],
    }
    terminal = io.StringIO(typed)
    terminal.isatty = lambda: typed is not None
    monkeypatch.setattr(dev.runpy, "run_path", lambda path: system)
    monkeypatch.setattr(dev.shutil, "which", str)
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    monkeypatch.setattr(sys, "stdin", terminal)
    monkeypatch.setenv("DEBIAN_FRONTEND", "")
    assert dev.install_libraries() == bool(expected)
    assert dev.ran[-1:] == ([expected] if expected else [])
