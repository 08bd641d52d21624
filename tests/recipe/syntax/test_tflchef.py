"""Protobuf text means what it means to tflchef."""

import struct

import pytest

import chef
from tests.recipe.recipes import unpacked, written

pytestmark = pytest.mark.filterwarnings("ignore")

XY = 'operand { name: "x" shape { dim: 4 } } operand { name: "y" shape { dim: 4 } } input: "x" output: "y"\n'


def build(tmp_path, text):
    return unpacked(chef.build(written(tmp_path, text, "test.recipe")))


def step(kind, more=""):
    return f'operation {{ type: "{kind}" input: "x" output: "y" {more} }}\n'


def test_unset_fields_have_tflchefs_defaults(tmp_path):
    kinds = ("Softmax", "MaxPool2D", "Pack", "LeakyRelu", "Cast", "Reshape")
    text = XY + "".join(map(step, kinds)) + step("Conv2D", "add_options { activation: RELU }") + "graph {}"
    model = build(tmp_path, text)
    softmax, pool, pack, leaky, cast, reshape, conv = model.subgraphs[0].operators
    assert (softmax.builtinOptions.beta, pack.builtinOptions.valuesCount) == (0, 0)
    assert (pool.builtinOptions.padding, pool.builtinOptions.filterWidth) == (1, 1)
    assert leaky.builtinOptions.alpha == pytest.approx(0.2)
    assert [(op.builtinOptionsType, op.builtinOptions) for op in (cast, reshape)] == [(37, None), (17, None)]
    assert (list(conv.inputs), conv.builtinOptions.fusedActivationFunction) == ([0], 0)
    assert [graph.name for graph in model.subgraphs] == [b"main", b"sub_1"]


def test_a_pinned_version_holds_for_every_use_of_the_op(tmp_path):
    model = build(tmp_path, XY + step("Abs", "version: 2") + step("Abs") + step("Abs", "version: 3"))
    assert [code.version for code in model.operatorCodes] == [3]


@pytest.mark.parametrize(
    ("operand", "data"),
    [
        ('shape { dim: 3 } filler { tag: "explicit" arg: " 1.5f" }', struct.pack("<3f", 1.5, 0, 0)),
        ('shape { dim: 1 } filler { tag: "explicit" arg: ["0x1p-2", "7"] }', struct.pack("<f", 0.25)),
        ('type: INT32 shape { dim: 2 } filler { tag: "constant" arg: ["010", "5"] }', struct.pack("<2i", 10, 10)),
        ('type: INT8 shape { dim: 0 } filler { tag: "explicit" arg: ["1", "2"] }', b"\1\2"),
        ('filler { tag: "gaussian" arg: ["3", "0"] }', struct.pack("<f", 3)),
    ],
)
def test_fillers(tmp_path, operand, data):
    model = build(tmp_path, f'operand {{ name: "w" {operand} }}')
    assert bytes(model.buffers[model.subgraphs[0].tensors[0].buffer].data) == data


def test_make_sparse(tmp_path):
    filler = 'filler { tag: "explicit" arg: ["0", "1", "-0", "2", "0", "3"] }'
    model = build(tmp_path, f'operand {{ name: "w" shape {{ dim: [2, 3] }} {filler} make_sparse: true }}')
    (tensor,) = model.subgraphs[0].tensors
    rows, columns = tensor.sparsity.dimMetadata
    assert bytes(model.buffers[tensor.buffer].data) == struct.pack("<3f", 1, 2, 3)
    assert (rows.denseSize, list(columns.arraySegments.values), list(columns.arrayIndices.values)) == (
        2,
        [0, 1, 3],
        [1, 0, 2],
    )


def test_it_means_the_same_in_the_other_syntaxes(tmp_path):
    text = (
        XY
        + step("Softmax")
        + step("Cast")
        + step("Custom", 'custom_code: "MatMul" matmul_options { transpose_a: true }')
    )
    (case,) = chef.cases(written(tmp_path, text, "test.recipe"))
    for name in ("again.yaml", "again.pb", "again.txtpb"):
        case.recipe.save(tmp_path / name)
        assert bytes(chef.build(tmp_path / name)) == bytes(case.build())
