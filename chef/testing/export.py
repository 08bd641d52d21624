"""The files of a saved fixture: model, values and manifest."""

import io
import json
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from chef.errors import ChefError, suggest
from chef.files import Bytes
from chef.model.packing import pack
from chef.model.tensor import Tensor
from chef.model.types import STRING, Array
from chef.model.writer import serialize
from chef.testing.fixtures import Fixture, tensors_of
from chef.testing.naming import KINDS, identifier

FORMATS = ("npy", "raw", "c")
MODEL, MANIFEST = "model.tflite", "manifest.json"


def contents(fixture: Fixture, form: str, layer_of: str | None = None) -> dict[str, Iterable[Bytes]]:
    """By file name. Values are named by position, so that no tensor's name becomes a path."""
    if form not in FORMATS:
        raise ChefError(f'unknown format "{form}"{suggest(form, FORMATS)}')
    if fixture.model.external_buffers:
        raise ChefError(f"{fixture.name} keeps weights in other files, which a fixture would lack")
    written: dict[str, Iterable[Bytes]] = {MODEL: serialize(fixture.model)}
    if form == "c":
        from chef.testing.c_header import header

        written[f"{identifier(fixture.name)}.h"] = (f"{line}\n".encode() for line in header(fixture))
    else:
        for side in range(len(KINDS)):
            written |= {name: [_encoded(value, tensor, form)] for name, value, tensor in stored(fixture, side, form)}
    return written | {MANIFEST: [manifest(fixture, form, layer_of)]}


def stored(fixture: Fixture, side: int, form: str) -> Iterator[tuple[str, Array, Tensor]]:
    """The file name of each value on one side (an index of KINDS), sample by sample."""
    tensors = tensors_of(fixture)[side]
    for number, sample in enumerate(fixture.samples):
        for position, (name, tensor) in enumerate(tensors.items()):
            yield file_name(side, position, number, form), sample[side][name], tensor


def file_name(side: int, position: int, sample: int, form: str) -> str:
    return f"{KINDS[side]}_{position}{f'.{sample}' if sample else ''}.{'npy' if form == 'npy' else 'bin'}"


def _encoded(value: Array, tensor: Tensor, form: str) -> Bytes:
    if form == "raw":
        return pack(value, tensor.type)
    if tensor.type == STRING:
        # An array of objects would need pickle to load.
        if any(text.endswith(b"\0") for text in value.flat):
            raise ChefError(f"{tensor} has a string that ends in a zero byte, which npy drops; use the format raw")
        value = value.astype(bytes)
    file = io.BytesIO()
    np.save(file, value, allow_pickle=False)
    return file.getvalue()


def manifest(fixture: Fixture, form: str, layer_of: str | None = None) -> bytes:
    described: dict[str, Any] = {
        "version": 1,
        "name": fixture.name,
        **({"layer_of": layer_of} if layer_of else {}),
        "format": form,
        "model": MODEL,
        **({"header": f"{identifier(fixture.name)}.h"} if form == "c" else {}),
        "signature": fixture.signature,
        "seed": fixture.seed,
        "arithmetic": fixture.arithmetic,
        "tolerance": fixture.tolerance,
        "samples": len(fixture.samples),
    }
    for side, tensors in enumerate(tensors_of(fixture)):
        entries = described[f"{KINDS[side]}s"] = []
        for position, (name, tensor) in enumerate(tensors.items()):
            shapes = [sample[side][name].shape for sample in fixture.samples]
            entry: dict[str, Any] = {"name": name, "type": str(tensor.type), "shape": shapes[0]}
            entry["quantization"] = _quantization(tensor)
            if len(set(shapes)) > 1:
                entry["shapes"] = shapes
            if form != "c":
                entry["files"] = [file_name(side, position, number, form) for number in range(len(shapes))]
            entries.append(entry)
    return json.dumps(described, indent=2).encode() + b"\n"


def _quantization(tensor: Tensor) -> dict[str, Any] | None:
    if not (tensor.is_quantized and tensor.quant):
        return None
    return {field: getattr(tensor.quant, field) for field in ("scale", "zero_point", "quantized_dimension")}
