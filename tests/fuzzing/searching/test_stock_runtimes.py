"""A short seeded search, on which chef must agree with the stock runtimes and with itself."""

import re
from importlib.util import find_spec

import pytest

from chef.fuzzing.searching.session import Session
from chef.fuzzing.searching.settings import Search
from chef.testing.settings import Settings

needs_tflm = pytest.mark.skipif(not find_spec("tflite_micro"), reason="needs tflite-micro")

# The names under which a search meets the faults of docs/known-faults.md.
LITERT = r"overwritten-tensor|(If|While|Stablehlo(Case|Composite))(-.*)?|FullyConnected-.*(sparse.*|crash)"
TFLM = (
    r".*-(sparse|blocks).*|Mul-int16-u?int8.*|TransposeConv-int16.*|Dequantize-.*per_channel|(Slice|PRelu|SVDF)-.*crash"
)
XNNPACK = r"(Dequantize|Densify)-.*-error"


@pytest.mark.thorough
@pytest.mark.parametrize(
    "judging, count, known",
    [
        (Settings(("litert",)), 500, LITERT),
        pytest.param(Settings(("tflm",)), 300, TFLM, marks=needs_tflm),
        (Settings(("xnnpack",)), 300, XNNPACK),
        (Settings(optimizer="chef"), 120, ""),
    ],
    ids=["litert", "tflm", "xnnpack", "passes"],
)
def test_it_finds_only_known_faults(judging, count, known, tmp_path):
    session = Session(Search(judging, tmp_path, operators=range(2 if judging.optimizer else 1, 9), count=count))
    session.run()
    assert (session.coverage.cases, session.coverage.objections(), session.unconfirmed) == (count, [], [])
    assert [finding.text for finding in session.findings if not re.fullmatch(known, finding.name)] == []
