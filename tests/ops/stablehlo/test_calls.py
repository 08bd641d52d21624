"""StablehloWhile, Call and the custom calls, against the builtins that mean the same in LiteRT."""

import math

import numpy as np
import pytest

import chef
from chef.errors import Invalid, Unsupported
from chef.formats.flatbuffer import flex
from chef.limits import LimitError
from tests.oracle import assert_same, constant, litert, one_op, tensor
from tests.runtime.graphs import graph, model_of, outputs, simple

X = np.random.default_rng(0).normal(size=(2, 3, 7, 2)).astype(np.float32)


def doubling(op, step=1):
    def main(g, x):
        return getattr(g, op)(
            constant("int32", 0), x, out=["int32", "float32"], cond_subgraph_index=1, body_subgraph_index=2
        )

    def cond(g, turn, x):
        return g.Less(turn, constant("int32", 3), out="bool")

    def body(g, turn, x):
        return [g.Add(turn, constant("int32", step)), g.Add(x, x)]

    graphs = (graph(function, tensor("int32"), tensor(shape=X.shape)) for function in (cond, body))
    return model_of(graph(main, tensor(shape=X.shape)), *graphs)


def custom_call(target, inputs, results, **attributes):
    options = {"call_target_name": target, "custom_attributes": flex.encode(attributes)}
    return simple(lambda g, x: g.StablehloCustomCall(x, *inputs[1:], out=results, **options), inputs[0])


def test_a_loop_is_while():
    assert_same(chef.run(doubling("StablehloWhile"), [X]), litert(doubling("While"), [X]))
    with pytest.raises(LimitError, match="never ends"):
        chef.run(doubling("StablehloWhile", step=0), [X])


def test_a_call_is_its_graph():
    def square(g, x):
        return g.Mul(x, x)

    model = model_of(
        graph(lambda g, x: g.Call(x, subgraph=1), tensor(shape=X.shape)), graph(square, tensor(shape=X.shape))
    )
    assert_same(chef.run(model, [X]), litert(simple(square, tensor(shape=X.shape)), [X]))


@pytest.mark.parametrize("op", ["ResizeBilinear", "ResizeNearestNeighbor"])
@pytest.mark.parametrize("flags", [{}, {"align_corners": True}, {"half_pixel_centers": True}], ids=str)
def test_a_resize_is_the_builtin(op, flags):
    operands = [tensor(shape=X.shape), constant("int32", [8, 4])]
    wanted = litert(one_op(op, operands, tensor(), **flags), [X])
    assert_same(chef.run(custom_call(f"tf.{op}", operands, [tensor()], **flags), [X]), wanted)


def test_bilinear_integers_become_floats():
    model = custom_call("tf.ResizeBilinear", [tensor("uint8", (1, 1, 2, 1)), constant("int32", [1, 4])], [tensor()])
    assert outputs(model, np.uint8([[[[255], [0]]]])) == [[[[[255], [127.5], [0], [0]]]]]


def test_erf():
    x = np.float32([-3, -0.5, 0, 1])
    assert_same(
        chef.run(custom_call("mhlo.erf", [tensor(shape=(4,))], [tensor()]), [x]), [np.float32([*map(math.erf, x)])]
    )


def test_top_k_has_the_total_order_and_keeps_that_of_equal_values():
    model = custom_call("mhlo.topk", [tensor(shape=(7,))], [tensor(shape=(6,)), tensor("int32", (6,))])
    assert outputs(model, np.float32([-0.0, 2, 0, np.nan, 2, -np.nan, -1]))[1] == [3, 1, 4, 2, 0, 6]


@pytest.mark.parametrize(
    ("model", "error", "message"),
    [
        (custom_call("my_kernel", [tensor()], [tensor()]), Unsupported, 'its target "my_kernel"'),
        (custom_call("mhlo.topk", [tensor(shape=(3,))], [tensor(), tensor("int32")]), Invalid, "declare its shape"),
        (
            custom_call(
                "tf.ResizeBilinear",
                [tensor(shape=X.shape), constant("int32", [2, 2])],
                [tensor()],
                align_corners=True,
                half_pixel_centers=True,
            ),
            Invalid,
            "cannot have both",
        ),
    ],
)
def test_refusals(model, error, message):
    with pytest.raises(error, match=message):
        chef.Runtime(model)
