"""Offsets may point at one object many times, or at overlapping ones, so a small file can describe a huge model."""

import io
import struct
import tracemalloc
import zipfile

import flatbuffers
import pytest
from ai_edge_litert import schema_py_generated as schema

import chef
from chef.formats.flatbuffer import flex
from chef.limits import LimitError
from tests.formats.raw import file_of, small_model, tables_of


class Builder(flatbuffers.Builder):
    def table(self, name, **fields):
        getattr(schema, f"{name}Start")(self)
        for field, value in fields.items():
            getattr(schema, f"{name}Add{field}")(self, value)
        return self.EndObject()

    def offsets(self, items):
        self.StartVector(4, len(items), 4)
        for item in reversed(items):
            self.PrependUOffsetTRelative(item)
        return self.EndVector()

    def graph(self, tensors):
        return self.table("SubGraph", Tensors=self.offsets(tensors))

    def model(self, graphs, **fields):
        self.Finish(self.table("Model", Subgraphs=self.offsets(graphs), **fields), b"TFL3")
        return bytes(self.Output())


def shared_tables(b, times):
    return b.model([b.graph([b.table("Tensor")] * times)] * times)


def shared_name(b, times):
    return b.model([b.graph([b.table("Tensor", Name=b.CreateString("n" * 100_000))] * times)])


def shared_weights(b, times):
    data = b.CreateByteVector(bytes(100_000))
    return b.model([], Buffers=b.offsets([b.table("Buffer", Data=data) for _ in range(times)]))


def shared_custom_code(b, times):
    codes = b.offsets([b.table("OperatorCode", BuiltinCode=32, CustomCode=b.CreateString("n" * 100_000))])
    return b.model([b.table("SubGraph", Operators=b.offsets([b.table("Operator")] * times))], OperatorCodes=codes)


def overlapping_vectors(b, times):
    """Each word of the area reads as the length of the scales that follow it."""
    area = b.CreateByteVector(struct.pack("<I", 10_000) * 20_000)
    quants = [b.table("QuantizationParameters", Scale=area - 4 * (n + 1)) for n in range(times)]
    return b.model([b.graph([b.table("Tensor", Quantization=quant) for quant in quants])])


def overlapping_spans(b, times):
    buffers = [b.table("Buffer", Offset=8 + n, Size=100_000) for n in range(times)]
    return b.model([], Buffers=b.offsets(buffers)) + bytes(110_000)


@pytest.mark.parametrize(
    "make", [shared_tables, shared_name, shared_weights, shared_custom_code, overlapping_vectors, overlapping_spans]
)
def test_a_little_sharing_is_read_and_much_is_refused(make):
    chef.load(make(Builder(), 3))
    data = make(Builder(), 2000)
    tracemalloc.start()
    try:
        with pytest.raises(LimitError, match="expansion limit"):
            chef.load(data)
        assert tracemalloc.get_traced_memory()[1] < 200 * len(data)
    finally:
        tracemalloc.stop()


def test_buffers_with_one_span_are_one_buffer():
    root = tables_of(small_model())
    root["buffers"] = [{}] + [{"offset": 1 << 17, "size": 1 << 16}] * 500
    root["subgraphs"][0]["tensors"] += [{"buffer": number} for number in range(1, 501)]
    model = chef.load(file_of(root).ljust(3 << 16, b"\0"))
    assert model.weight_bytes() == 1 << 16


def test_unused_buffers_with_one_span_count_each():
    root = tables_of(small_model())
    root["buffers"] += [{"offset": 1 << 17, "size": 1 << 16}] * 500
    with pytest.raises(LimitError, match="expansion limit"):
        chef.load(file_of(root).ljust(3 << 16, b"\0"))


def test_a_zip_bomb():
    with zipfile.ZipFile(tail := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("labels.txt", bytes(70 << 20))
    with pytest.raises(LimitError, match=r"associated files, unpacked, passes the expansion limit"):
        chef.load(bytes(small_model()) + tail.getvalue())


def test_flexbuffers_that_repeat_themselves_stay_bytes():
    def payload(levels):
        """{"k": v}, where each vector holds the one before it twice."""
        data, vector = bytearray(b"k\0\0"), 3
        for _ in range(levels):
            start = len(data) + 1
            data += bytes([2, start - vector, start + 1 - vector, 40, 40])
            vector = start
        keys = len(data) + 1
        return bytes(data + bytes([1, keys, 1, 1, 1, keys + 4 - vector, 40, 2, 36, 1]))

    assert flex.decode(payload(2)) == {"k": [[[], []], [[], []]]}
    assert flex.decode(payload(30)) is None
