"""Tensor lists, which no wheel runs: held against builtins in LiteRT, and against values worked out by hand."""

import tracemalloc

import numpy as np
import pytest

import chef
from chef import limits
from chef.model.types import FLOAT32
from chef.ops.custom.lists.value import TensorList
from tests import oracle

both_forms = pytest.mark.parametrize("form", ["TensorList", "FlexTensorList"])

ROWS = {"type": "int32", "shape": [3, 2], "values": [1, 2, 3, 4, 5, 6]}
PAIR = {"type": "int32", "values": [7, 8]}
OF_INTEGERS = {"element_dtype": "int32"}


def op(kind, inputs, outputs, options=None):
    return {"type": kind, "inputs": inputs, "outputs": outputs.split()} | ({"options": options} if options else {})


def answers(*operations):
    return {name: value.tolist() for name, value in chef.run(chef.build({"operations": list(operations)})).items()}


def loop(state, turns, *step):
    """Graphs for a While whose first value is the counter `i`."""
    operands = {"i": {"type": "int32"}, **state}
    test = {"operands": operands, "inputs": [*operands], "operations": [op("Less", ["i", turns], "more")]}
    steps = [op("Add", ["i", 1], "next"), *step]
    return {"test": test, "step": {"operands": operands, "operations": steps, "outputs": ["next", "a2", "b", "h2"]}}


def recurrent(form, steps=5):
    """y[t] = tanh(y[t - 1] + x[t]), with a varying batch, as a Keras layer is converted."""
    state = {"a": {"type": "variant"}, "b": {"type": "variant"}, "h": {"shape": [1, 3], "shape_signature": [-1, 3]}}
    body = [op(f"{form}GetItem", ["b", "i", [-1, 3]], "row"), op("Add", ["h", "row"], "sum"), op("Tanh", ["sum"], "h2")]
    return {
        "operands": {"x": {"shape": [steps, 1, 3], "shape_signature": [steps, -1, 3]}},
        "operations": [
            op(f"{form}Reserve", [[-1, 3], steps], "unset"),
            op(f"{form}FromTensor", ["x", [-1, 3]], "rows"),
            op(f"{form}GetItem", ["rows", 0, [-1, 3]], "first"),
            op("ZerosLike", ["first"], "start"),
            op("While", [0, "unset", "rows", "start"], "turns filled same last", {"cond": "test", "body": "step"}),
            op(f"{form}Stack", ["filled", [-1, 3]], "y"),
        ],
        "outputs": ["y"],
        "graphs": loop(state, steps, *body, op(f"{form}SetItem", ["a", "i", "h2"], "a2")),
    }


@both_forms
@pytest.mark.filterwarnings("error")
def test_a_loop_over_lists_gives_what_litert_gives_for_the_unrolled_layer(form):
    runtime = chef.Runtime(chef.build(recurrent(form)))
    for batch in 1, 4:
        unrolled = [op("Unpack", ["x"], "x0 x1 x2 x3 x4"), op("Tanh", ["x0"], "h0")]
        for t in range(1, 5):
            unrolled += op("Add", [f"h{t - 1}", f"x{t}"], f"sum{t}"), op("Tanh", [f"sum{t}"], f"h{t}")
        unrolled.append(op("Pack", [f"h{t}" for t in range(5)], "y"))
        builtins = chef.build({"operands": {"x": {"shape": [5, batch, 3]}}, "operations": unrolled})
        x = np.random.default_rng(batch).normal(size=(5, batch, 3)).astype(np.float32)
        oracle.assert_same(runtime.run([x]), oracle.litert(builtins, [x]))


@both_forms
def test_a_change_leaves_the_list_that_it_starts_from(form):
    assert answers(
        op(f"{form}FromTensor", [ROWS, [2]], "list"),
        op(f"{form}SetItem", ["list", 1, PAIR], "changed"),
        op(f"{form}PushBack", ["list", PAIR], "longer"),
        op(f"{form}PopBack", ["list", -1], "shorter last"),
        op(f"{form}Length", ["longer"], "length"),
        *(op(f"{form}Stack", [name, -1], f"all_{name}") for name in ("changed", "longer", "shorter", "list")),
    ) == {
        "last": [5, 6],
        "length": 4,
        "all_changed": [[1, 2], [7, 8], [5, 6]],
        "all_longer": [[1, 2], [3, 4], [5, 6], [7, 8]],
        "all_shorter": [[1, 2], [3, 4]],
        "all_list": [[1, 2], [3, 4], [5, 6]],
    }


@both_forms
def test_an_unset_item_is_zeros_in_the_shape_that_anything_tells(form):
    assert answers(
        op(f"{form}Reserve", [[-1], 3], "unset", OF_INTEGERS),
        op(f"{form}GetItem", ["unset", 0, [3]], "by_operand"),
        op(f"{form}SetItem", ["unset", 1, PAIR], "list"),
        op(f"{form}GetItem", ["list", 0, -1], "by_other_item"),
        op(f"{form}Stack", ["list", -1], "all"),
        op(f"{form}ElementShape", ["list"], "shape"),
    ) == {"by_operand": [0, 0, 0], "by_other_item": [0, 0], "all": [[0, 0], [7, 8], [0, 0]], "shape": [-1]}


@pytest.mark.parametrize(("form", "shape"), [("TensorList", -1), ("FlexTensorList", [])])
def test_only_tensorflow_tells_a_list_of_scalars(form, shape):
    assert answers(op(f"{form}Reserve", [[], 2], "list"), op(f"{form}ElementShape", ["list"], "y")) == {"y": shape}


def test_lists_are_added_where_they_are_set():
    assert answers(
        op("TensorListFromTensor", [ROWS, -1], "list"),
        op("TensorListSetItem", ["list", 4, PAIR], "gapped"),
        op("VariantZerosLike", ["gapped"], "zeros"),
        op("TensorListReserve", [[2], 5], "unset", OF_INTEGERS),
        op("TensorListSetItem", ["unset", 0, PAIR], "one"),
        op("VariantAddN", ["gapped", "zeros", "one"], "sums"),
        op("TensorListStack", ["sums", -1], "y"),
    ) == {"y": [[8, 10], [3, 4], [5, 6], [0, 0], [7, 8]]}


def test_the_ops_of_a_tensor_array():
    assert answers(
        op("FlexTensorListSplit", [ROWS, [-1, 2], [2, 0, 1]], "parts"),
        op("FlexTensorListResize", ["parts", 4], "longer"),
        op("FlexTensorListConcatV2", ["longer", -1, [9, 9, 9, 2]], "joined lengths"),
        op("FlexEmptyTensorList", [[2], -1], "empty", OF_INTEGERS),
        op("FlexTensorListScatterIntoExistingList", ["empty", ROWS, [1, 0, 1]], "scattered"),
        op("FlexTensorListGather", ["scattered", [1, 1, 0], [2]], "chosen"),
    ) == {
        "joined": [[1, 2], [3, 4], [5, 6], [0, 0], [0, 0]],
        "lengths": [2, 0, 1, 2],
        "chosen": [[5, 6], [5, 6], [3, 4]],
    }


@pytest.mark.parametrize(
    ("operation", "message"),
    [
        (op("TensorListGetItem", ["list", 3, -1], "y"), "index 3 is out of range for a list of 3 int32 items"),
        (op("TensorListSetItem", ["list", -1, PAIR], "next"), "index -1 is out of range"),
        (op("FlexTensorListSetItem", ["list", 3, PAIR], "next"), "index 3 is out of range"),
        (op("TensorListPushBack", ["list", [1.0, 2.0]], "next"), "for items of float32, and gets a list of 3 int32"),
        (op("TensorListPushBack", ["list", ROWS], "next"), r"both the shapes \[2\] and \[3, 2\]"),
        (op("TensorListGetItem", ["list", 0, [3]], "y"), r"both the shapes \[3\] and \[2\]"),
        (op("TensorListPushBack", ["list", "list"], "next"), "a list cannot hold"),
        (op("TensorListStack", ["list", [-2]], "y"), "must be -1 or a vector of sizes"),
        (op("FlexTensorListStack", ["list", [2]], "y", {"num_elements": 4}), "its num_elements is 4"),
        (op("FlexTensorListResize", ["list", -1], "next"), "cannot have -1 items"),
        (op("TensorListSetItem", ["list", 2**31 - 1, PAIR], "next"), "passes the list items limit of 100,000"),
        (op("TensorListGetItem", ["unset", 0, [-1]], "y"), r"only known as \[-1\]"),
        (op("TensorListStack", ["unset", [2**30, 2**30]], "y"), "passes the tensor bytes limit"),
        (op("FlexTensorListPushBack", ["bounded", 1.0], "next"), "its max_num_elements is 0"),
        (op("FlexTensorListPopBack", ["bounded", []], "next y"), "its list is empty"),
        (op("FlexTensorListSplit", [ROWS, -1, [2, 2]], "next"), "add up to 3"),
        (op("FlexTensorListConcatV2", ["unset", [-1], []], "y lengths"), "how many rows an unset item has"),
    ],
)
@pytest.mark.filterwarnings("ignore::chef.ChefWarning")
def test_a_misuse_names_its_cause(operation, message):
    operations = [
        op("TensorListFromTensor", [ROWS, [2]], "list"),
        op("TensorListReserve", [-1, 2], "unset"),
        op("FlexEmptyTensorList", [[], 0], "bounded"),
        operation,
        op("TensorListLength", ["list"], "length"),
    ]
    with pytest.raises(chef.ChefError, match=message):
        chef.run(chef.build({"operations": operations, "outputs": ["length"]}))


def test_the_payload_of_reserve_is_the_number_of_its_type():
    model = chef.build({"operations": [op("TensorListReserve", [[2], 3], "list", {"element_dtype": "int64"})]})
    assert bytes(next(model.operators()).custom_options) == b"\x04"
    with pytest.raises(chef.ChefError, match=r'"list" variant\[\] is a tensor list'):
        chef.run(model)


def test_no_list_is_traced_or_folded():
    recipe = recurrent("TensorList")
    recipe["operations"].append(op("Neg", ["y"], "unused"))
    model = chef.build(recipe)
    assert {"rows", "first"} & set(chef.Runtime(model).trace()) == {"first"}
    smaller = chef.optimize(model)
    assert [each.custom_code for each in smaller.subgraphs[0].operators] == [
        each.custom_code for each in model.subgraphs[0].operators[:-1]
    ]


def test_a_change_to_a_long_list_takes_little_memory():
    item = np.zeros(2, np.float32)
    full = TensorList(FLOAT32, (2,)).resized(20_000).with_items((index, item) for index in range(20_000))
    tracemalloc.start()
    try:
        changed = full.with_items([(777, item + 1)])
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (changed.item(777)[0], full.item(777)[0]) == (1, 0)
    assert peak < 20_000  # a byte for each item


def test_the_items_of_a_list_share_the_limit_of_one_tensor(monkeypatch):
    monkeypatch.setenv(limits.TENSOR_BYTES_VARIABLE, "100")
    item = np.zeros(10, np.float32)
    two = TensorList(FLOAT32, None).resized(3).with_items([(0, item), (1, item)])
    two.with_items([(1, item)]).resized(1).resized(3).with_items([(2, item)])  # what is replaced or cut is freed
    with pytest.raises(chef.ChefError, match="a list, at 120 bytes"):
        two.with_items([(2, item)])
