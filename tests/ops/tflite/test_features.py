import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chef
from chef.errors import Invalid
from chef.limits import LimitError
from tests.drawn import inputs_of, specimens
from tests.ops.quantized_cases import values
from tests.oracle import assert_matches, assert_same, constant, litert, one_op, tensor


def bucketize(kind, boundaries):
    return one_op("Bucketize", [tensor(kind, (2, 4))], tensor("int32"), boundaries=boundaries)


def projection(x, kind="DENSE", weighted=False, bits=5):
    operands = [constant("float32", values("float32", (3, bits))), x] + [tensor("float32", x.shape[:1])] * weighted
    return one_op("LSHProjection", operands, tensor("int32"), type=kind)


def skip_gram(size, skip, shorter_too):
    options = {"ngram_size": size, "max_skip_size": skip, "include_all_ngrams": shorter_too}
    return one_op("SkipGram", [tensor("string", (1,))], tensor("string"), **options)


@pytest.mark.parametrize("kind", ["float32", "float64", "int32", "int64"])
def test_bucketize(kind):
    x = np.array([[-5, -1, 0, 0.1], [2, 2**24 + 3, 2**24 + 4, 2**30]]).astype(kind)
    assert_matches(bucketize(kind, (-1, 0.1, 2, 2, 2**24 + 4)), [x])


def test_bucketize_puts_nan_last():
    assert_matches(bucketize("float32", (0, 1)), [np.array([[np.nan, np.inf, -np.inf, -0.0]] * 2, np.float32)])


@pytest.mark.parametrize("width", [1, 3, 4, 12, 13, 28, 29, 60, 61, 124, 125, 200])
def test_the_hash_of_keys_of_every_length(width):
    assert_matches(projection(tensor("uint8", (1, width)), bits=20))


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("kind", "bits"), [("DENSE", 2), ("SPARSE", 5), ("SPARSE", 31)])
@pytest.mark.parametrize("x", [tensor("int32", (5,)), tensor("float32", (4, 2, 3))], ids=str)
def test_projection(x, kind, bits, weighted):
    assert_matches(projection(x, kind, weighted, bits))


@pytest.mark.parametrize("op", ["SkipGram", "LSHProjection"])
@given(data=st.data())
def test_drawn_cases(op, data):
    case = data.draw(specimens(op))
    assert_matches(case.model, inputs_of(case))


@pytest.mark.parametrize("sentence", [b" ", b" a", b" a b c", b"\t\ta b ", b"a", b"a b"])
@pytest.mark.parametrize(("size", "shorter_too"), [(1, False), (2, False), (3, True)])
def test_sentences_that_are_short_or_start_with_a_space(sentence, size, shorter_too):
    assert_matches(skip_gram(size, 1, shorter_too), [np.array([sentence], object)])


def test_too_many_grams_pass_a_limit():
    with pytest.raises(LimitError, match=r"n-grams.* tensor bytes limit"):
        chef.run(skip_gram(20, 1000, False), [np.array([b"a " * 1000], object)])


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (bucketize("float32", (1, 0)), "ascending order"),
        (projection(tensor("int32", (5,)), bits=33), "32 is the most"),
        (projection(tensor("int32", (0,))), "has no rows"),
        (projection(tensor("int32", (5,)), "UNKNOWN"), "must be SPARSE or DENSE"),
        (skip_gram(0, 0, False), "must be positive"),
    ],
)
def test_refusals(model, message):
    with pytest.raises(Invalid, match=message):
        chef.Runtime(model)


def test_float16_seeds_and_weights_count_as_float32():
    def projection(kind):
        seeds, weights = constant(kind, np.arange(12).reshape(3, 4) / 8), constant(kind, [0.5, -2, 1.25])
        operands = [seeds, constant("int32", [[1, 2], [3, 4], [5, 6]]), weights]
        return one_op("LSHProjection", operands, tensor("int32"), type="DENSE")

    assert_same(chef.run(projection("float16")), litert(projection("float32"), []))
