import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter, OpResolverType

import chef
from chef.model import Blocks, Buffer, ExternalBuffer, Metadata, Quantization, Tensor
from chef.model.types import FLOAT16, INT8
from chef.passes.extraction import Cutter
from tests.inspection.models import accumulator, chain, codes, loops, named, op, residual
from tests.oracle import litert, litert_runs

X = np.array([1, -2], np.float32)


def ends(model):
    graph = model.subgraphs[0]
    return [tensor.name for tensor in graph.inputs], [tensor.name for tensor in graph.outputs]


def test_each_operator_alone_gives_what_it_gives_in_the_whole_model():
    model = residual()
    whole = Interpreter(
        model_content=bytes(model),
        experimental_op_resolver_type=OpResolverType.BUILTIN_REF,
        experimental_preserve_all_tensors=True,
    )
    whole.allocate_tensors()
    whole.set_tensor(whole.get_input_details()[0]["index"], chef.Runtime(model).draw_inputs()["x"])
    whole.invoke()
    values = {detail["name"]: whole.get_tensor(detail["index"]) for detail in whole.get_tensor_details()}
    for number, operator in enumerate(model.subgraphs[0].operators):
        part = chef.extract(model, op=number)
        assert [(each.code, each.version) for each in part.operators()] == [(operator.code, operator.version)]
        (result,) = litert(part, [values[name] for name in ends(part)[0]])
        np.testing.assert_array_equal(result, values[operator.outputs[0].name])


@pytest.mark.parametrize(
    ("cut", "kept", "inputs", "outputs"),
    [
        ({"inputs": ["first"], "outputs": ["sum"]}, ["CONV_2D", "ADD"], ["first"], ["sum"]),
        ({"inputs": ["second", "first"], "outputs": "sum"}, ["ADD"], ["second", "first"], ["sum"]),
        ({"outputs": ["second", "first"]}, ["CONV_2D", "CONV_2D"], ["x"], ["second", "first"]),
        ({"inputs": ["pooled"]}, ["FULLY_CONNECTED"], ["pooled"], ["y", "pooled"]),
        ({"inputs": ["x", "w1"], "outputs": ["first"]}, ["CONV_2D"], ["x", "w1"], ["first"]),
        ({"op": range(2)}, ["CONV_2D", "CONV_2D"], ["x"], ["first", "second"]),
        ({"op": range(1, 4)}, ["CONV_2D", "ADD", "MAX_POOL_2D"], ["first"], ["pooled"]),
    ],
)
def test_ends(cut, kept, inputs, outputs):
    model = residual()
    before = bytes(model)
    part = chef.load(bytes(chef.extract(model, **cut)))
    assert (codes(part), ends(part)) == (kept, (inputs, outputs))
    assert not any(tensor.buffer for tensor in part.subgraphs[0].inputs)
    assert bytes(model) == before


@pytest.mark.parametrize(
    ("cut", "message"),
    [
        ({"outputs": ["secnod"]}, 'has no tensor "secnod"\nDid you mean "second"?'),
        ({"outputs": ["pool"]}, 'Did you mean "pooled"?'),
        ({"inputs": ["second"], "outputs": ["y"]}, 'lacks the input "first", which operator 2 (Add) reads'),
        ({"inputs": ["sum"], "outputs": ["first"]}, 'lacks the input "x"'),
        ({"inputs": ["sum", "sum"]}, 'names the input "sum" twice'),
        ({"outputs": []}, "the cut has no output"),
        ({"op": 5}, 'there is no operator 5; graph "main" has 5 operators'),
        ({"op": range(10**12)}, "there is no operator 5"),
        ({"op": -1}, "there is no operator -1"),
        ({"op": range(3, 1)}, "the cut has no operator"),
        ({"op": 0, "outputs": ["y"]}, "not both"),
        ({"op": 0, "graph": "mian"}, 'Did you mean "main"?'),
        ({"op": 0, "graph": 1}, "the model has 1 graph"),
    ],
)
def test_refusals(cut, message):
    with pytest.raises(chef.ChefError) as error:
        chef.extract(residual(), **cut)
    assert message in str(error.value)


def test_an_input_that_nothing_needs_stays_with_a_warning():
    with pytest.warns(chef.ChefWarning, match='depends on its input "x"'):
        assert ends(chef.extract(residual(), ["x", "sum"], ["y"])) == (["x", "sum"], ["y"])


def test_repeated_and_empty_names_go_by_number():
    model = chain(["NEG", "ABS", "RELU", "NEG"])
    for tensor, name in zip(model.subgraphs[0].tensors[1:], ["same", "", "same"]):
        tensor.name = name
    assert codes(chef.extract(model, ["same#1"], ["#3"])) == ["ABS", "RELU"]
    assert codes(chef.extract(model, ["#2"])) == ["RELU", "NEG"]
    with pytest.raises(chef.ChefError, match='name of 2 tensors; choose from "same#1", "same#3"'):
        chef.extract(model, ["same"])


def test_one_result_of_a_kept_operator_as_an_input():
    operations = [op("Split", [0, "x"], "a b"), op("Sub", "a b", "y")]
    part = chef.extract(chef.build({"operands": {"x": {"shape": [2]}}, "operations": operations}), ["x", "b"], ["y"])
    assert litert(part, [X, np.float32([5])])[0].tolist() == [1 - 5]


def test_called_graphs_come_along_with_new_numbers():
    model = loops()
    part = chef.extract(model, op=1)
    assert [graph.name for graph in part.subgraphs] == ["main", "thrice", "increase"]
    assert litert(part, [X])[1].tolist() == [4, 1]
    assert model.subgraphs[0].operators[1].subgraph_numbers() == [3, 4]
    assert litert(chef.extract(model, op=1, graph="double"), [X])[0].tolist() == [2, -4]


def test_a_call_of_a_missing_graph_is_refused():
    model = loops()
    del model.subgraphs[4]
    with pytest.raises(chef.ChefError, match="While calls graph 4, which the model does not have"):
        chef.extract(model, op=1)


def test_a_variable_brings_its_handle_and_its_start():
    part = chef.extract(accumulator(), op=3)
    assert codes(part) == ["CALL_ONCE", "VAR_HANDLE", "READ_VARIABLE"]
    assert litert(part, [])[0].tolist() == [10, 10]
    assert [codes(chef.extract(accumulator(), op=number)) for number in (1, 4)] == [["RELU"], ["ADD"]]


def test_a_cut_keeps_its_state_going():
    part = chef.extract(accumulator(), ["step"], ["after"])
    assert [outputs[0].tolist() for outputs in litert_runs(part, [[X], [X]])] == [[11, 8], [12, 6]]


def test_a_cut_that_cannot_keep_its_state_going_says_so():
    with pytest.warns(chef.ChefWarning, match="operator 6 writes state"):
        part = chef.extract(accumulator(), [], ["before"])
    assert "ASSIGN_VARIABLE" not in codes(part)


def test_a_read_brings_the_earlier_write_of_its_own_variable():
    operations = [
        *(op("VarHandle", [], handle, shared_name=handle[0]) for handle in ("a", "a_again", "b")),
        op("Neg", "x", "negated"),
        op("AssignVariable", "a negated"),
        op("AssignVariable", "b x"),
        op("ReadVariable", "a_again", "y"),
    ]
    model = chef.build({"operands": {"x": {"shape": [2]}}, "operations": operations})
    assert Cutter(model).around([6]) == ([0, 1, 4, 6], [named(model, "negated")], [named(model, "y")])
    assert litert(chef.extract(model, op=6), [X])[0].tolist() == X.tolist()


def test_a_variable_tensor_stays_one_and_brings_its_earlier_writer():
    operands = {
        "x": {"shape": [1, 1]},
        "one": {"values": [[1.0]]},
        "bias": {"values": [0.0]},
        "state": {"shape": [1, 1], "is_variable": True},
    }
    operations = [op("RNN", "x one one bias state", "h"), op("Neg", "h", "n"), op("RNN", "n one one bias state", "y")]
    model = chef.build({"operands": operands, "operations": operations})
    part = chef.extract(model, op=2)
    assert (codes(part), ends(part)) == (["RNN", "RNN"], (["x", "n"], ["y"]))
    assert codes(chef.extract(model, op=0)) == ["RNN"]
    assert named(part, "state").is_variable


def test_float16_weights_stay_weights():
    operands = {"x": {"shape": [2]}, "half": {"type": "float16", "values": [1, 2]}}
    operations = [op("Dequantize", "half", "w"), op("Neg", "x", "n"), op("Mul", "n w", "y")]
    part = chef.extract(chef.build({"operands": operands, "operations": operations}), op=2)
    assert litert(part, [X])[0].tolist() == [1, -4]


def test_block_scales_intermediates_and_scratch_tensors_come_along():
    model = chain(["NEG", ("MUL", 2), "NEG"])
    graph = model.subgraphs[0]
    scales, inner, scratch = Tensor.constant("scales", [0.5], FLOAT16), Tensor("inner", INT8), Tensor("scratch")
    graph.tensors += [scales, inner, scratch]
    named(model, "c1").quant = Quantization(blocks=Blocks(scales, block_size=2))
    graph.operators[1].intermediates = (inner,)
    graph.operators[1].inputs.append(scratch)
    part = chef.load(bytes(chef.extract(model, op=1)))
    assert [tensor.name for tensor in part.subgraphs[0].tensors] == ["t0", "c1", "t1", "scales", "inner", "scratch"]
    assert named(part, "c1").quant.blocks.scales is named(part, "scales")
    assert ends(part) == (["t0"], ["t1"])


def test_what_describes_the_whole_model_is_dropped():
    model = residual()
    names = ["OfflineMemoryAllocation", "TFLITE_METADATA", "reduced_precision_support"]
    model.metadata = [Metadata(name, Buffer(b"data")) for name in names]
    model.associated_files = [("labels.txt", b"cat")]
    part = chef.extract(model, op=4)
    assert (part.signatures, part.associated_files, [name for name, _ in part.metadata]) == ([], [], names[2:])
    assert [signature.key for signature in chef.extract(model, ["x"], ["pooled", "y"]).signatures] == ["serve"]
    assert bytes(chef.extract(model, ["x"], ["y", "pooled"])) == bytes(model)
    model.metadata.append(Metadata("COMPRESSION_METADATA", Buffer(b"data")))
    with pytest.raises(chef.ChefError, match="COMPRESSION_METADATA"):
        chef.extract(model, op=4)


def test_external_weights_are_still_found(tmp_path):
    model = chain(["NEG", ("MUL", 0), ("ADD", 0)])
    (tmp_path / "weights.bin").write_bytes(np.float32([3, 4, 5, 6]).tobytes())
    model.folder, model.external_buffer_groups = tmp_path, ["weights.bin"]
    for number in (1, 2):
        model.external_buffers.append(ExternalBuffer(number, 0, 8 * (number - 1), 8, ""))
        named(model, f"c{number}").buffer, named(model, f"c{number}").external_buffer = None, number
    part = chef.extract(model, op=2)
    assert [entry.id for entry in part.external_buffers] == [2]
    assert chef.run(part, [X])["y"].tolist() == [6, 4]
