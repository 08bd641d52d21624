"""All, which LiteRT lacks."""

import pytest

import chef
from chef.formats.flatbuffer import flex
from chef.ops import registry
from chef.schemas import messages
from tests.ops.quantized_cases import values
from tests.oracle import assert_same, constant, litert, one_op, tensor


def reduction(name, kind, shape, axes, **options):
    return one_op(name, [tensor(kind, shape), constant("int32", axes)], tensor(kind), **options)


@pytest.mark.parametrize("keep_dims", [False, True])
def test_tensorflow_all_equals_reduce_all(keep_dims):
    """LiteRT lacks the custom op, so the builtin is the oracle."""
    payload = registry.find("All").tflchef_payload(messages.Operation(all_options={"keep_dims": keep_dims}))
    assert flex.decode(payload) == {"Tidx": 2, "keep_dims": keep_dims}
    model, x = reduction("All", "bool", (6, 3), [1]), values("bool", (6, 3))
    operator = next(model.operators())
    operator.custom_code, operator.custom_options, operator.outputs[0].shape = "All", payload, ()
    assert_same(chef.run(model, [x]), litert(reduction("ReduceAll", "bool", (6, 3), [1], keep_dims=keep_dims), [x]))


def test_the_payload_is_that_of_tflchef():
    operation = messages.Operation(all_options={"keep_dims": True})
    assert (
        registry.find("All").tflchef_payload(operation)
        == b"Tidx\x00keep_dims\x00\x02\x10\x0c\x02\x01\x02\x02\x01\x04h\x04$\x01"
    )
