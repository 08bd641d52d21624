import re
from importlib.util import find_spec

import pytest

from chef.testing.session import run_tests
from chef.testing.settings import Settings
from tests.suites.shipped import ROOT, needs_gpu

RECIPES = {path.stem: path.read_text("utf-8") for path in sorted((ROOT / "recipes" / "known-faults").glob("*.yaml"))}
BACKENDS = [
    *("litert", "litert-optimized", "litert-default", "xnnpack"),
    pytest.param("tflm", marks=pytest.mark.skipif(not find_spec("tflite_micro"), reason="needs tflite-micro")),
    pytest.param("gpu", marks=[needs_gpu, pytest.mark.slow]),
]


def fails_on(name):
    return re.search(r"(?m)^# Fails on: (.*)", RECIPES[name])[1].split(", ")


@pytest.mark.parametrize("backend", BACKENDS)
def test_each_is_right_in_chef_and_fails_where_it_says(backend):
    names = [name for name in RECIPES if backend in fails_on(name) and "# Varies:" not in RECIPES[name]]
    paths = [ROOT / "recipes" / "known-faults" / f"{name}.yaml" for name in names]
    # Whether an overrun ends in a crash depends on what the heap holds, so each gets a fresh process.
    alone = [path for path in paths if "overruns" in path.stem]
    sessions = [*([path] for path in alone), [path for path in paths if path not in alone]]
    results = (result for session in sessions for result in run_tests(session, Settings((backend,))))
    found = {(result.case, result.check, result.status) for result in results}
    assert found == {(name, *outcome) for name in names for outcome in [("chef", "passed"), (backend, "failed")]}


def test_each_says_how_to_repeat_it_and_is_in_the_docs():
    for name, text in RECIPES.items():
        (backend,) = re.findall(rf"(?m)^# Repeat: chef test --suite known-faults -k {name} --backend (\S+)$", text)
        assert backend in fails_on(name)
    listed = re.findall(r"(?m)^\| `([^`]+)` \|", (ROOT / "docs" / "known-faults.md").read_text("utf-8"))
    assert sorted(listed) == sorted(RECIPES)
