"""The base of the custom ops whose payload is one of TFLite's C structs, as it lies in memory."""

import struct
from collections.abc import Iterator, Mapping
from typing import Any

from chef.arithmetics.common import fused_activation
from chef.errors import Invalid, shortened
from chef.files import Bytes
from chef.model.types import FLOAT32, Shape
from chef.ops.base import Node, OpChef
from chef.ops.common.checks import require_known_options
from chef.ops.shrinking import Change

# TfLitePadding and TfLiteFusedActivation. The schema numbers the former in another way.
_ENUMS = {
    "padding": {"SAME": 1, "VALID": 2},
    fused_activation.OPTION: {"NONE": 0, "RELU": 1, "RELU_N1_TO_1": 2, "RELU6": 3, "TANH": 4, "SIGN_BIT": 5},
}


class StructCustom(OpChef):
    """Its `defaults` are the struct's fields, in their order and by the names of the builtin's options."""

    code = "CUSTOM"
    real_types = (FLOAT32,)
    spare_words = 0  # which end the struct, and which no kernel reads

    def decode_payload(self, payload: Bytes) -> dict[str, Any] | None:
        if len(payload) < 4 * len(self.defaults):
            return None
        options = dict(zip(self.defaults, struct.unpack_from(f"<{len(self.defaults)}i", payload)))
        for name in _ENUMS.keys() & options:
            options[name] = next((word for word, number in _ENUMS[name].items() if number == options[name]), None)
        return None if None in options.values() else options

    def encode_payload(self, options: Mapping[str, Any]) -> bytes:
        require_known_options(options, self.defaults)
        words = [_word(name, options.get(name, default)) for name, default in self.defaults.items()]
        return struct.pack(f"<{len(words)}i{4 * self.spare_words}x", *words)

    def strides(self, op: Node) -> Shape:
        return positive_options(op, "stride_h", "stride_w")

    def shrink(self, op: Node) -> Iterator[Change]:
        for name, default in self.defaults.items():
            if op.options[name] != default:
                yield Change(options={name: default})


def positive_options(op: Node, *names: str) -> Shape:
    for name in names:
        if op.options[name] < 1:
            raise Invalid(f"its {name} must be at least 1, not {op.options[name]}", option=name)
    return tuple(op.options[name] for name in names)


def _word(name: str, value: object) -> int:
    if name in _ENUMS and isinstance(value, str) and value.upper() in _ENUMS[name]:
        return _ENUMS[name][value.upper()]
    if name not in _ENUMS and type(value) is int and -(1 << 31) <= value < 1 << 31:
        return value
    wanted = " or ".join(_ENUMS.get(name, ["an int32"]))
    raise Invalid(f"its {name} must be {wanted}, not {shortened(repr(value))}", option=name)
