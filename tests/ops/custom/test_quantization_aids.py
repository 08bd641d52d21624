"""aeq.hadamard_rotation and NumericVerify."""

import numpy as np
import pytest

import chef
from chef.testing.backends.builtin import OptimizedLiteRT
from tests.ops.custom.test_mediapipe import custom, run
from tests.oracle import assert_same, litert, tensor


def rotation(shape, **options):
    return custom("aeq.hadamard_rotation", [tensor(shape=shape)], [tensor(shape=shape)], **options)


def verification(result, **options):
    return custom("NumericVerify", [tensor("int8", [3], 0.25, 20), tensor(shape=[3])], [result], **options)


@pytest.mark.parametrize("size", [2, 32, 512])
def test_rotation_has_the_bits_of_litert(size):
    x = np.random.default_rng(0).normal(size=(2, 3, 1024)).astype(np.float32)
    model = rotation(x.shape, hadamard_size=size)
    assert run(model, x)[0].tobytes() == OptimizedLiteRT().run(bytes(model), [[x]])[0][0].tobytes()


def test_the_signs_are_ignored():
    with pytest.warns(chef.ChefWarning, match="random_binary_vector is ignored"):
        got = run(rotation([4], hadamard_size=4, random_binary_vector=[1, -1, 1, 1]), np.float32([1, 2, 3, 4]))
    assert got[0].tolist() == [5, -1, -2, 0]


@pytest.mark.parametrize(("size", "message"), [(0, "power of two"), (6, "power of two"), (8, "does not divide")])
def test_bad_sizes(size, message):
    with pytest.raises(chef.ChefError, match=message):
        chef.run(rotation([2, 12], hadamard_size=size))


def test_a_mismatch_stops_the_run():
    model = verification(tensor(shape=[3]), tolerance=2.0, log_if_failed=True)
    inputs = [np.int8([24, 28, 8]), np.float32([1.5, 2.75, -3])]
    with pytest.raises(RuntimeError, match="Mismatch"):
        litert(model, inputs)
    with pytest.raises(chef.ChefError, match=r"off its reference by -0\.75"):
        run(model, *inputs)


@pytest.mark.filterwarnings("error")
def test_as_the_converter_writes_it(tmp_path):
    """Its result is declared like its input, and nothing reads it."""
    model = verification(tensor("int8", [3], 0.25, 20), tolerance=5.0, log_if_failed=False)
    inputs = [np.int8([24, 28, 8]), np.float32([1.5, 9, -3])]
    assert_same(run(model, *inputs), litert(model, inputs), 0)
    model.subgraphs[0].outputs = model.subgraphs[0].inputs[1:]
    chef.recover(bytes(model)).save(tmp_path / "debug.yaml")
    assert bytes(chef.optimize(chef.build(tmp_path / "debug.yaml"))) == bytes(model)
