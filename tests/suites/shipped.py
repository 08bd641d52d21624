"""The cases of the shipped suites, and what `chef test` makes of them."""

import os
from functools import cache
from pathlib import Path

import pytest

import chef
from chef.testing.session import run_tests
from chef.testing.settings import Settings

ROOT = Path(__file__).parents[2]
FUSION, WORKLOADS = ROOT / "recipes" / "fusion", ROOT / "recipes" / "workloads"

needs_gpu = pytest.mark.skipif("VK_DRIVER_FILES" not in os.environ, reason="needs a GPU driver; see .ci/install-gpu")


@cache
def cases(folder):
    """By id."""
    return {case.id: case for path in sorted(folder.glob("*.yaml")) for case in chef.cases(path)}


def results(path, check, **settings):
    """Those of one check, by case."""
    return {result.case: result for result in run_tests([path], Settings(**settings)) if result.check == check}


def real(values, tensor):
    return (values.astype(float) - tensor.zero_point) * tensor.scale if tensor.is_quantized else values.astype(float)
