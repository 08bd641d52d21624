"""Writes containers and other flatbuffers by slot numbers, without chef's tables of their schemas."""

import io
import struct
import warnings
import zipfile

import flatbuffers
import numpy as np

MODEL, TOKENIZER, WEIGHTS = 3, 4, 7  # of AnySectionDataType


def flatbuffer(root, identifier=None):
    """A table is a dict by slot, and a scalar a NumPy one."""
    builder = flatbuffers.Builder()

    def child(value):
        if isinstance(value, str):
            return builder.CreateString(value)
        if isinstance(value, np.ndarray):
            return builder.CreateNumpyVector(value)
        if isinstance(value, list):
            items = [*map(child, value)]
            builder.StartVector(4, len(items), 4)
            for item in reversed(items):
                builder.PrependUOffsetTRelative(item)
            return builder.EndVector()
        children = {slot: child(field) for slot, field in value.items() if not isinstance(field, np.number)}
        builder.StartObject(max(value, default=0) + 1)
        for slot, field in value.items():
            if slot in children:
                builder.PrependUOffsetTRelativeSlot(slot, children[slot], 0)
            else:
                getattr(builder, f"Prepend{field.dtype.name.capitalize()}Slot")(slot, field.item(), 0)
        return builder.EndObject()

    builder.Finish(child(root), identifier)
    return bytes(builder.Output())


def zipped(*members, method=zipfile.ZIP_STORED, padding=b"", **stated):
    """`stated` are fields of the last member's ZipInfo, as the directory is to have them."""
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(file, "w") as archive:
        for name, data in members:
            archive.writestr(zipfile.ZipInfo(name), data, method)
        for field, value in stated.items():
            setattr(archive.infolist()[-1], field, value)
    return padding + file.getvalue()


def litertlm(*sections, major=1, span=None):
    """Each section is (data type, model_type or None, bytes). `span` is what the header states for the last."""

    def pair(key, text):
        return {0: key, 1: np.uint8(9), 2: {0: text}}

    start, body, objects = 1024, b"", []
    for data_type, model_type, data in sections:
        begin, body = start + len(body), body + data
        items = [pair("model_type", model_type)] if model_type else []
        objects.append({0: items, 1: np.uint64(begin), 2: np.uint64(start + len(body)), 3: np.uint8(data_type)})
    if span:
        objects[-1][1], objects[-1][2] = map(np.uint64, span)
    own = [pair("Authors", "us\x1b[2J"), {0: "ratio", 1: np.uint8(12), 2: {0: np.float64(0.1)}}]
    newer = {0: "newer", 1: np.uint8(99), 2: {}}
    header = flatbuffer({0: {0: [*own, newer]}, 1: {0: objects}, 2: "a newer field"})
    return (b"LITERTLM" + struct.pack("<3I4xQ", major, 5, 0, 32 + len(header)) + header).ljust(start, b"\0") + body
