"""A model that is not whole is refused, with what is wrong."""

import re
import struct

import flatbuffers
import pytest
from ai_edge_litert import schema_py_generated as schema

import chef
from chef.model import Operator
from tests.formats.raw import file_of, rich_model, small_model, tables_of


@pytest.mark.parametrize("offset_layout", [False, True])
def test_a_model_cut_anywhere_is_refused_or_has_lost_only_padding(offset_layout):
    model = rich_model()
    model.offset_layout = offset_layout
    data = bytes(model)
    needed = data.rindex(b"a\xff") + 2 if offset_layout else len(data.rstrip(b"\0"))
    for size in range(len(data)):
        try:
            cut = chef.load(data[:size])
        except chef.ChefError as error:
            assert re.search("truncated" if size >= 8 else "not a TFLite model", str(error)), size
        else:
            assert size >= needed and bytes(cut) == data


def test_the_message_has_the_file_and_the_field(tmp_path):
    data = bytes(small_model())
    (tmp_path / "cut.tflite").write_bytes(data[:-1])
    with pytest.raises(chef.ChefError) as caught:
        chef.load(tmp_path / "cut.tflite")
    assert str(caught.value) == (
        f"{tmp_path / 'cut.tflite'}: buffers[1].data ends at byte {len(data)} of a file of {len(data) - 1}:"
        " it is truncated or corrupt"
    )


@pytest.mark.parametrize(
    ("data", "words"),
    [(b"", "it has 0 bytes"), (b"<!DOCTYPE html>", "bytes 4 to 7 are b'CTYP'")],
)
def test_other_files(data, words):
    with pytest.raises(chef.ChefError, match=f"not a TFLite model: .*{words}"):
        chef.load(data)


GRAPH = ("subgraphs", 0)
OPERATOR = (*GRAPH, "operators", 0)
TENSOR = (*GRAPH, "tensors", 1)
SIGNATURE = ("signature_defs", 0)
SECOND_OPTIONS = {"builtin_options_2_type": 1, "builtin_options_2": ("StablehloConcatenateOptions", {})}


@pytest.mark.parametrize(
    ("path", "fields", "words"),
    [
        (GRAPH, {"inputs": [99]}, "subgraph 0 refers to tensor 99, and has 10"),
        (GRAPH, {"outputs": [-2]}, "subgraph 0 refers to tensor -2"),
        (OPERATOR, {"inputs": [0, 10]}, "refers to tensor 10"),
        (OPERATOR, {"intermediates": [10]}, "refers to tensor 10"),
        (OPERATOR, {"opcode_index": 2}, "an operator refers to opcode 2, of 2 opcodes"),
        (OPERATOR, {"builtin_options_type": 250}, "operators[0].builtin_options is member 250 of BuiltinOptions"),
        (OPERATOR, {"custom_options_format": 1}, "custom_options_format 1 is newer"),
        (OPERATOR, SECOND_OPTIONS, "both builtin_options and builtin_options_2"),
        (OPERATOR, {"large_custom_options_offset": 16, "large_custom_options_size": 1 << 63}, "payload of ADD ends at"),
        (TENSOR, {"buffer": 99}, 'tensor "w" refers to buffer 99'),
        (TENSOR, {"type": 99}, 'tensor "w" has type 99'),
        (("buffers", 1), {"data": b"", "offset": 1 << 40, "size": 4}, "buffers[1] ends at byte 1,099,511,627,780"),
        (("metadata", 0), {"buffer": 99}, 'metadata "note" refers to buffer 99'),
        ((), {"metadata_buffer": [-1]}, "metadata_buffer refers to buffer -1"),
        (SIGNATURE, {"subgraph_index": 1}, 'signature "serve" refers to subgraph 1, of 1 subgraph'),
        ((*SIGNATURE, "inputs", 0), {"tensor_index": 10}, 'signature "serve" refers to tensor 10'),
    ],
)
def test_a_wrong_field(path, fields, words):
    table = root = tables_of(rich_model())
    for step in path:
        table = table[step]
    table.update(fields)
    with pytest.raises(chef.ChefError, match=re.escape(words)):
        chef.load(file_of(root))


def test_a_wrong_vtable():
    data = bytes(small_model())
    table = schema.Model.GetRootAs(data).Subgraphs(0).Tensors(2)._tab.Pos
    vtable = table - struct.unpack_from("<i", data, table)[0]
    for position, patch, words in (
        (table, struct.pack("<i", table + 2), "tensors[2] is corrupt: the vtable of this Tensor lies before the file"),
        (table, struct.pack("<i", -(1 << 30)), "tensors[2] ends at byte 1,073,742,"),
        (vtable, b"\3\0", "tensors[0] is corrupt: the vtable of this Tensor has a size of 3"),
        (vtable + 4, b"\2\0", "tensors[0] is corrupt: its field shape overlaps another"),
    ):
        with pytest.raises(chef.ChefError, match=re.escape(f"subgraphs[0].{words}")):
            chef.load(data[:position] + patch + data[position + len(patch) :])


def test_a_field_newer_than_the_schema_is_not_dropped():
    builder = flatbuffers.Builder()
    builder.StartObject(41)
    builder.PrependInt32Slot(40, 1, 0)
    builder.Finish(builder.EndObject(), b"TFL3")
    with pytest.raises(chef.ChefError, match="has field 40 of Model, which is newer than chef's schema"):
        chef.load(builder.Output())


@pytest.mark.parametrize("number", [250, 2**31 - 1, -128])
def test_an_operator_code_newer_than_the_schema_is_carried(number):
    model = small_model()
    model.subgraphs[0].operators.append(Operator(f"BUILTIN_{number}", [], []))
    rebuilt = bytes(chef.build(chef.recover(bytes(model))))
    assert {code.builtinCode for code in schema.ModelT.InitFromPackedBuf(rebuilt).operatorCodes} == {0, number}


@pytest.mark.parametrize("number", [2**31, -129])
def test_an_operator_code_that_no_file_holds(number):
    with pytest.raises(chef.ChefError, match=r"operations\[0\].*there is no op"):
        chef.build({"operations": [{"type": f"BUILTIN_{number}"}]})
