"""StablehloRngBitGenerator, against LiteRT."""

import numpy as np
import pytest

import chef
from chef.errors import Invalid
from tests.ops.quantized_cases import values
from tests.oracle import assert_matches, one_op, tensor


def bits(algorithm, words, kind="uint32", shape=(3, 3)):
    results = [tensor("uint64", (words,)), tensor(kind, shape)]
    return one_op("StablehloRngBitGenerator", [tensor("uint64", (words,))], results, algorithm=algorithm)


@pytest.mark.parametrize("kind", ["uint32", "int32", "uint64", "int64"])
@pytest.mark.parametrize(("algorithm", "words"), [("THREEFRY", 2), ("PHILOX", 2), ("PHILOX", 3), ("DEFAULT", 3)])
def test_bit_generator(algorithm, words, kind):
    for state in values("uint64", (words,)), np.full(words, 2**64 - 2, np.uint64), np.full(words, 2**32 - 1, np.uint64):
        assert_matches(bits(algorithm, words, kind), [state])


def test_threefry_takes_two_words():
    with pytest.raises(Invalid, match="must be a vector of 2"):
        chef.Runtime(bits("THREEFRY", 3))
