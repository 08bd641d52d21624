import numpy as np
import pytest

import chef
from chef.errors import Invalid
from tests.ops.quantized_cases import values
from tests.oracle import assert_matches, constant, one_op, tensor

UNSORTED = [f"UnsortedSegment{name}" for name in ("Sum", "Prod", "Max", "Min")]


def segment_sum(ids, kind="float32"):
    return one_op("SegmentSum", [tensor(kind, (6, 2)), ids], tensor(kind))


def unsorted(name, ids, segments, kind="float32"):
    return one_op(name, [tensor(kind, (2, 3, 2)), ids, segments], tensor(kind))


@pytest.mark.parametrize("kind", ["float32", "int32"])
def test_segment_sum(kind):
    assert_matches(segment_sum(constant("int32", [0, 0, 1, 2, 2, 2]), kind), [values(kind, (6, 2))])
    (sums,) = assert_matches(segment_sum(tensor("int32", (6,)), kind))
    assert 1 < len(sums) < 6


@pytest.mark.parametrize("name", UNSORTED)
@pytest.mark.parametrize("kind", ["float32", "int32"])
@pytest.mark.parametrize("ids", [[2, 2], [[3, 0, -1], [0, 0, 3]]], ids=str)
def test_unsorted_segments(name, kind, ids):
    model = unsorted(name, constant("int32", ids), constant("int32", 4), kind)
    assert_matches(model, [values(kind, (2, 3, 2))], tolerance=0)


@pytest.mark.parametrize("name", UNSORTED)
def test_unsorted_segments_with_nan(name):
    x = np.array([np.nan, 1, 2, np.nan, np.inf, -np.inf] * 2, np.float32).reshape(2, 3, 2)
    assert_matches(unsorted(name, constant("int32", [[0, 0, 1], [2, 3, 1]]), constant("int32", 4)), [x], tolerance=0)


def test_seeded_ids_and_counts_are_valid():
    assert_matches(unsorted("UnsortedSegmentSum", tensor("int32", (2, 3)), tensor("int32")))


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (segment_sum(constant("int32", [0, 0, 2, 2, 2, 2])), "rise by 0 or 1, and id 2 is 2"),
        (segment_sum(constant("int32", [0, 1])), "must start with that of"),
        (unsorted(UNSORTED[0], constant("int32", [0, 4]), constant("int32", 4)), "id 4 is out of range for 4"),
        (unsorted(UNSORTED[0], tensor("int32", (2,)), constant("int32", -1)), "holds -1, .* 0 or more"),
    ],
)
def test_refusals(model, message):
    with pytest.raises(Invalid, match=message):
        chef.Runtime(model)
