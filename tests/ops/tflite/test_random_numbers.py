import numpy as np
import pytest

import chef
from chef.errors import Invalid
from tests.ops.quantized_cases import values
from tests.oracle import constant, one_op, tensor
from tests.runtime.graphs import assert_runs_match, named, outputs, simple


def random_values(name, shape, **seeds):
    return one_op(name, [constant("int32", shape)], tensor(), **seeds)


@pytest.mark.parametrize("name", ["RandomUniform", "RandomStandardNormal"])
@pytest.mark.parametrize(("seed", "seed2"), [(1, 0), (0, 7), (-5, -(2**31)), (2**40 + 3, 2**33 + 1)])
def test_seeded_streams_go_on_from_run_to_run(name, seed, seed2):
    assert_runs_match(random_values(name, [3, 7], seed=seed, seed2=seed2), [[]] * 3)


@pytest.mark.parametrize("kind", ["int32", "int64"])
def test_multinomial(kind):
    model = one_op("Multinomial", [tensor("float32", (3, 5)), constant("int32", 9)], tensor(kind), seed=3, seed2=4)
    logits = values("float32", (3, 5)) / 8
    logits[0, 1], logits[1, 4], logits[2, 0] = -np.inf, np.nan, np.inf
    assert_runs_match(model, [[logits]] * 3)


def test_ops_without_seeds_follow_the_runtimes():
    def main(g):
        return [g.RandomUniform(constant("int32", [8]), out=named("same")) for _ in range(2)]

    first, second = outputs(simple(main))
    assert first != second
    assert outputs(simple(main)) == [first, second] != outputs(simple(main), seed=1)


def test_reset_starts_the_stream_again():
    runtime = chef.Runtime(random_values("RandomUniform", [8]))
    first, second = (runtime.run()["t1"].tolist() for _ in range(2))
    runtime.reset()
    assert runtime.run()["t1"].tolist() == first != second


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (random_values("RandomUniform", [2, -1]), "holds -1, .* 0 or more"),
        (one_op("Multinomial", [tensor("float32", (3, 0)), constant("int32", 1)], tensor("int32")), "has no class"),
    ],
)
def test_refusals(model, message):
    with pytest.raises(Invalid, match=message):
        chef.Runtime(model)
