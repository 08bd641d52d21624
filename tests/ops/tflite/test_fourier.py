import numpy as np
import pytest

import chef
from chef.errors import Invalid
from tests.oracle import assert_matches, assert_same, constant, one_op, tensor


def transform(shape, lengths):
    return one_op("RFFT2D", [tensor("float32", shape), lengths], tensor("complex64"))


@pytest.mark.parametrize("lengths", [[4, 8], [2, 2], [8, 4], [1, 16], [4, 2]], ids=str)
@pytest.mark.parametrize("shape", [(4, 8), (2, 3, 3, 5)], ids=str)
def test_values_are_cut_or_padded(shape, lengths):
    assert_matches(transform(shape, constant("int32", lengths)))


def test_seeded_lengths_are_powers_of_two():
    assert_matches(transform((3, 5), tensor("int32", (2,))))


@pytest.mark.parametrize(
    ("shape", "spectrum", "message"), [((1, 3), [[3, 0]], "needs powers of two"), ((2, 1), [[2], [0]], "a width of 1")]
)
def test_other_lengths_run_with_a_warning(shape, spectrum, message):
    """By hand: a constant has no frequency but 0."""
    with pytest.warns(chef.ChefWarning, match=message):
        got = chef.run(transform(shape, constant("int32", shape)), [np.ones(shape, np.float32)])
    assert_same(got, [np.array(spectrum, np.complex64)])


@pytest.mark.parametrize(
    ("shape", "lengths", "message"),
    [((4,), [2, 2], "rank 2 or more"), ((4, 4), [2], "a height and a width"), ((4, 4), [2, 0], "must be positive")],
)
def test_refusals(shape, lengths, message):
    with pytest.raises(Invalid, match=message):
        chef.Runtime(transform(shape, constant("int32", lengths)))
