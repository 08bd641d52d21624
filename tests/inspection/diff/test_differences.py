import random
import sys
from dataclasses import fields

import numpy as np
import pytest

import chef
from chef.formats.flatbuffer import flex
from chef.inspection.diff.alignment import common_subsequence, in_order
from chef.model import Blocks, Buffer, ExternalBuffer, Metadata, Model, Opcode, Operator, Quantization, Subgraph, Tensor
from chef.model.sparsity import compress_rows
from chef.model.types import FLOAT16, FLOAT32, INT8, UINT8
from tests.inspection.models import accumulator, chain, loops, named, op, residual


@pytest.fixture(scope="module")
def model():
    """Has one of everything that a .tflite can hold. It need not run."""
    model = residual()
    graph = model.subgraphs[0]
    scales, inner = Tensor.constant("scales", [0.5, 2], FLOAT16), Tensor("inner", INT8, quant=Quantization.of(1))
    blocked = Tensor.constant("blocked", [1, 2], INT8, Quantization(blocks=Blocks(scales, block_size=1)))
    state, other, extra = Tensor("state", is_variable=True), Tensor("other", is_variable=True), Tensor("extra")
    graph.tensors += [scales, inner, blocked, state, other, extra, Tensor.constant("spare", [7], FLOAT32)]
    graph.inputs.append(extra)
    for code, payload, operands in (("Mapped", flex.encode({"eps": 0.5}), [blocked, other]), ("Raw", b"\1\2\3", [])):
        graph.operators.append(Operator("CUSTOM", [state, *operands], [], custom_code=code, custom_options=payload))
    graph.operators[-1].intermediates = (inner,)
    model.metadata = [Metadata("min_runtime_version", Buffer(b"1.5.0\0\0\0"))]
    model.associated_files = [("labels.txt", b"cat\ndog\n")]
    return chef.load(bytes(model))


def scrambled(model):
    """Other tensor numbers and inner names, in a new file."""
    model = model.copy()
    for number, graph in enumerate(model.subgraphs):
        random.Random(1).shuffle(graph.tensors)
        for tensor in graph.tensors:
            if number or tensor not in graph.inputs + graph.outputs:
                tensor.name = ""
    return chef.load(bytes(model))


def change(find, **changes):
    """An edit that sets fields of a part of the model; a function gets the old value."""

    def edit(model):
        part = find(model)
        for field, value in changes.items():
            setattr(part, field, value(getattr(part, field)) if callable(value) else value)

    edit.fields = set(changes)
    return edit


def tensor(label, **changes):
    return change(lambda model: named(model, label), **changes)


def quant(label, **changes):
    return tensor(label, quant=lambda old: old._replace(**changes))


def operator(number, **changes):
    return change(lambda model: model.subgraphs[0].operators[number], **changes)


def graph(**changes):
    return change(lambda model: model.subgraphs[0], **changes)


def whole(**changes):
    return change(lambda model: model, **changes)


def signature(**changes):
    return whole(signatures=lambda old: [old[0]._replace(**{k: f(getattr(old[0], k)) for k, f in changes.items()})])


def rewire(number, position, label):
    def edit(model):
        model.subgraphs[0].operators[number].inputs[position] = named(model, label)

    return edit


def flipped(buffer):
    return Buffer(bytes([buffer.data[0] ^ 1]) + bytes(buffer.data[1:]))


def swapped(items):
    return type(items)([items[1], items[0], *items[2:]])


CHANGES = [
    (tensor("w2", buffer=flipped), 'operator 1 (Conv2D): filter "w2": 1 of 144 values differs, by at most 1 (first at'),
    (tensor("w2", buffer=lambda old: Buffer(bytes(old.data) + b"\0")), "data: 144 bytes -> 145 bytes"),
    (tensor("w2", buffer=None), "data: 144 bytes -> 0 bytes"),
    (tensor("scales", buffer=flipped), 'block scales "scales": 1 of 2 values differs'),
    (tensor("spare", buffer=flipped), 'unused tensor "spare": value: 7.0 -> 7.0000005'),
    (tensor("sum", shape=(1, 6, 6, 5)), 'operator 2 (Add): result "sum": shape: [1, 6, 6, 4] -> [1, 6, 6, 5]'),
    (tensor("x", shape_signature=(-1, 6, 6, 2)), 'input "x": shape_signature: [] -> [-1, 6, 6, 2]'),
    (tensor("x", type=UINT8), "type: int8 -> uint8"),
    (tensor("x", name="image"), 'input 0: name: "x" -> "image"'),
    (tensor("y", name="scores"), 'output 0: name: "y" -> "scores"'),
    (tensor("extra", has_rank=False), "has_rank: true -> false"),
    (tensor("other", is_variable=False), "is_variable: true -> false"),
    (tensor("w3", sparsity=compress_rows(np.ones((4, 36), bool))), "sparsity: none -> "),
    (tensor("w3", external_buffer=1), "external_buffer: 0 -> 1"),
    (tensor("extra", variant_tensors=({"shape": (1,), "type": "INT8", "has_rank": True},)), "variant_tensors: "),
    (tensor("sum", quant=None), "scale: 0.75 -> []; zero_point: [0] -> []"),
    (quant("sum", scale=(0.75 + 2**-24,)), "scale: 0.75 -> 0.75000006"),
    (quant("inner", zero_point=(-1,)), 'intermediate "inner": zero_point: [0] -> [-1]'),
    (quant("w1", quantized_dimension=3), "quantized_dimension: 0 -> 3"),
    (quant("w1", min=(-1.0,), max=(1.0,)), "min: [] -> -1.0; max: [] -> 1.0"),
    (quant("w1", custom=b"\0"), "custom_quantization: none -> 1 byte"),
    (tensor("blocked", quant=lambda old: old._replace(blocks=old.blocks._replace(block_size=2))), "blocks: [1, "),
    (operator(3, options=lambda old: old | {"stride_w": 1}), "operator 3 (MaxPool2D): stride_w: 2 -> 1"),
    (operator(0, options=None), "fused_activation_function: RELU -> NONE"),
    (operator(2, options_table="SubOptions"), "options_table: none -> SubOptions"),
    (operator(3, code="AVERAGE_POOL_2D"), "operator 3 (MaxPool2D): replaced by AveragePool2D"),
    (operator(1, version=9), "operator 1 (Conv2D): version: 3 -> 9"),
    (operator(5, custom_options=flex.encode({"eps": 0.25})), "operator 5 (Mapped): eps: 0.5 -> 0.25"),
    (operator(6, custom_options=b"\1\2\4"), "custom options: 1 of 3 bytes differs (first at [2]: 3 -> 4)"),
    (operator(6, custom_code="Cooked"), "replaced by Cooked"),
    (operator(6, intermediates=()), 'intermediates: ["inner"] -> []'),
    (operator(6, mutating_variable_inputs=(True,)), "mutating_variable_inputs: [] -> [true]"),
    (operator(2, inputs=swapped), 'operand 0 (input1): "first" -> "second", operand 1 (input2): "second" -> "first"'),
    (operator(4, inputs=lambda old: old[:2]), 'operands: ["pooled", "w3", null] -> ["pooled", "w3"]'),
    (operator(2, outputs=lambda old: [*old, None]), 'results: ["sum"] -> ["sum", null]'),
    (rewire(3, 0, "second"), 'operator 3 (MaxPool2D): operand 0 (input): "sum" -> "second"'),
    (rewire(4, 2, "b2"), 'operand 2 (bias): null -> "b2"'),
    (rewire(6, 0, "other"), '"state" -> "other"'),
    (graph(outputs=swapped), 'outputs: ["y", "pooled"] -> ["pooled", "y"]'),
    (graph(outputs=lambda old: old[:1]), 'outputs: ["y", "pooled"] -> ["y"]'),
    (graph(inputs=swapped), 'inputs: ["x", "extra"] -> ["extra", "x"]'),
    (graph(operators=lambda old: [*old[:3], old[4], old[3], *old[5:]]), 'now reads "pooled" before it is computed'),
    (graph(operators=lambda old: [*old[:5], old[6], old[5]]), "moved to place"),
    (graph(tensors=lambda old: [*old, Tensor("new", shape=(9,))]), 'unused tensor "new" float32[9] added'),
    (whole(subgraphs=lambda old: [*old, Subgraph(name="idle")]), 'graph 1 "idle" added: 0 operators'),
    (whole(signatures=[]), 'signature "serve" removed'),
    (signature(inputs=lambda old: (("picture", old[0][1]),)), 'input "image" removed; input "picture" added'),
    (signature(outputs=lambda old: (old[0], (old[1][0], old[0][1]))), 'output "features": "pooled" -> "y"'),
    (signature(deprecated_tag=lambda old: "gpu"), 'deprecated_tag: "" -> gpu'),
    (whole(metadata=[Metadata("min_runtime_version", Buffer(b"1.6.0"))]), '"1.5.0" -> "1.6.0"'),
    (whole(metadata=lambda old: old * 2), 'metadata "min_runtime_version" added'),
    (whole(metadata_buffers=[Buffer(b"old")]), 'metadata_buffer "0" added'),
    (whole(associated_files=[("labels.txt", b"cat\ndig\n")]), 'associated file "labels.txt": 1 of 8 bytes differs'),
    (whole(numbered_buffers=[Buffer(b"loose", 40)]), 'unused buffer "40" added'),
    (whole(unused_opcodes=[Opcode("SIN", "", 1)]), "unused opcode SIN, version 1, added"),
    (whole(description="new\nline"), "-> new\\nline"),
    (whole(version=4), "version: 3 -> 4"),
    (whole(trailer=b"tail"), "appended bytes: 0 bytes -> 4 bytes"),
    (whole(external_buffer_groups=["weights.bin"]), "external_buffer_groups: [] -> [weights.bin]"),
    (whole(external_buffers=[ExternalBuffer(1, 0, 0, 4, "")]), "external_buffers: [] -> "),
]

WITHOUT_MEANING = [
    (tensor("sum", name="total"), 'result "sum": name: sum -> total'),
    (tensor("sum", has_rank=False), "has_rank: true -> false"),
    (tensor("sum", shape_signature=(1, 6, 6, 4)), "shape_signature: [] -> [1, 6, 6, 4]"),
    (operator(0, debug_metadata_index=0), "debug_metadata_index: -1 -> 0"),
    (operator(6, custom_options_outside=True), "custom_options_outside: false -> true"),
    (graph(name="other"), "name: main -> other"),
    (graph(operators=lambda old: [old[5], *old[:5], old[6]]), "operator 5 (Mapped): moved to place 0"),
    (signature(outputs=swapped), "output order: "),
    (whole(offset_layout=True), "offset_layout: false -> true"),
]


def edited(model, edit):
    other = model.copy()
    edit(other)
    return chef.load(bytes(other))


@pytest.mark.parametrize(("edit", "line"), CHANGES, ids=[line[-30:] for _, line in CHANGES])
def test_a_single_change_is_a_single_line(model, edit, line):
    other = edited(model, edit)
    (found,) = chef.diff(model, other)
    assert line in found
    assert chef.diff(scrambled(other), model)


@pytest.mark.parametrize(("edit", "line"), WITHOUT_MEANING, ids=[line[-30:] for _, line in WITHOUT_MEANING])
def test_what_no_run_depends_on_needs_strict(model, edit, line):
    other = edited(model, edit)
    assert chef.diff(model, other) == []
    (found,) = chef.diff(model, other, strict=True)
    assert line in found


def test_every_stored_field_has_a_planted_change():
    planted = {field for edit, _ in CHANGES + WITHOUT_MEANING for field in getattr(edit, "fields", ())}
    stored = {field.name for kind in (Model, Subgraph, Operator, Tensor) for field in fields(kind)}
    in_no_file = {"origins", "layout", "epilogue", "folder", "trailer_offset", "file", "cut_from", "external_files"}
    assert stored - planted == in_no_file


def test_numbering_names_and_layout_are_no_difference(model):
    for each in (model, loops(), accumulator()):
        assert chef.diff(each, scrambled(each)) == []
        assert chef.diff(each, chef.load(bytes(each)), strict=True) == []


def test_a_long_name_is_cut_short_and_numbered():
    a, b = chain([("ADD", 1)]), chain([("ADD", 2)])
    named(a, "c0").name = f"start{'-' * 200}end"
    assert chef.diff(a, b)[0].startswith(f'operator 0 (Add): input2 #1 "start{"-" * 18}...{"-" * 19}end": 2 of 2')


def test_floats_are_compared_by_their_bits():
    assert chef.diff(chain([("ADD", np.nan)]), chain([("ADD", np.nan)])) == []
    assert chef.diff(chain([("ADD", 0.0)]), chain([("ADD", -0.0)])) == [
        'operator 0 (Add): input2 "c0": 2 of 2 values differ (first at [0]: 0.0 -> -0.0)'
    ]


@pytest.mark.parametrize(
    "steps", [["RELU"] * 6, [("ADD", 1), ("MUL", 2)] * 3, [("ADD", n) for n in range(6)]], ids=["same", "cycle", "own"]
)
@pytest.mark.parametrize("new", ["NEG", "RELU", ("ADD", 1)])
def test_an_inserted_operator_is_one_line_wherever_it_is(steps, new):
    for place in range(len(steps) + 1):
        longer = chain([*steps[:place], new, *steps[place:]])
        (added,), (removed,) = chef.diff(chain(steps), longer), chef.diff(longer, chain(steps))
        assert ") added: " in added and ") removed: " in removed


def test_several_edits_in_a_repeating_chain():
    steps = [("ADD", 1), ("MUL", 2), "RELU"] * 10
    other = [*steps[:4], "NEG", *steps[4:12], ("ADD", 3), *steps[13:23], *steps[24:]]
    assert chef.diff(chain(steps), chain(other)) == [
        'operator 4 (Neg) added: ["t3"] -> "t4" float32[2], for operator 5',
        'operator 12 (Add): input2 "c12": 2 of 2 values differ, by at most 2 (first at [0]: 1.0 -> 3.0)',
        'operator 23 (ReLU) removed: ["t22"] -> "t23" float32[2], for operator 24',
    ]


def test_an_added_operator_hides_no_rewiring(model):
    other = model.copy()
    graph, moved = other.subgraphs[0], named(other, "second").like(name="moved")
    graph.tensors.append(moved)
    graph.operators[3].inputs[0] = moved
    graph.operators.insert(3, Operator("NEG", [named(other, "second")], [moved]))
    assert chef.diff(model, other)[1:] == ['operator 3 (MaxPool2D): operand 0 (input): "sum" -> "moved"']


def test_twin_branches_in_another_order():
    operations = [op("Abs", "x", "a"), op("Abs", "x", "b"), op("Neg", "a", "c"), op("Neg", "b", "d")]

    def build(order, outputs):
        return chef.build({"operands": {"x": {"shape": [2]}}, "operations": order, "outputs": outputs})

    reordered = operations[:2] + operations[:1:-1]
    assert chef.diff(build(operations, ["x"]), build(reordered, ["x"])) == []
    assert chef.diff(build(operations, ["c", "d"]), build(reordered, ["d", "c"])) == [
        'outputs: ["c", "d"] -> ["d", "c"]'
    ]


def test_graphs_are_found_by_their_callers_and_not_their_numbers():
    model, other = loops(), loops()
    other.subgraphs[1:] = other.subgraphs[:0:-1]
    for loop in other.subgraphs[0].operators:
        loop.options = {field: 5 - number for field, number in loop.options.items()}
    assert chef.diff(model, other) == []
    other.subgraphs[3].operators[1].code = "DIV"
    assert chef.diff(model, other) == ['graph 2 "double": operator 1 (Mul): replaced by Div']


def test_another_callee_and_a_removed_loop_are_one_line_each():
    model, other = loops(), loops()
    other.subgraphs[0].operators[0].options["body_subgraph_index"] = 4
    assert chef.diff(model, other) == ["operator 0 (While): calls other graphs: body_subgraph_index: [2] -> [4]"]
    (line,) = chef.diff(model, chef.extract(model, outputs=["doubled"]))
    assert line.startswith("operator 1 (While) removed")


@pytest.mark.parametrize(
    "other",
    [
        lambda n: ["NEG", *["RELU"] * n, "NEG"],
        lambda n: [("ADD", number) if number % 3 else "RELU" for number in range(n)],
    ],
    ids=["both ends", "everywhere"],
)
def test_the_work_grows_linearly(other):
    def calls(size):
        a, b, total = chain(["RELU"] * size), chain(other(size)), 0

        def count(*_):
            nonlocal total
            total += 1

        sys.setprofile(count)
        try:
            chef.diff(a, b)
        finally:
            sys.setprofile(None)
        return total

    assert calls(400) < 4.8 * calls(100)


def test_alignment():
    pairs = common_subsequence("ABCABBA", "CBABAC")  # the example of Myers's paper, with four in common
    assert len(pairs) == 4 and all("ABCABBA"[x] == "CBABAC"[y] for x, y in pairs)
    assert len(common_subsequence("ab" * 100, "axb" * 100)) == 200  # more edits than one search makes
    assert in_order(list(enumerate([3, 0, 1, 5, 2, 4]))) == [(1, 0), (2, 1), (4, 2), (5, 4)]
