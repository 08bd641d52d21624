"""Lets the settings in an operator's options and payload through, and refuses what may be weights."""

import re
import struct
from contextlib import suppress
from typing import Any

import numpy as np
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet

from chef.errors import ChefError, shortened
from chef.files import Bytes
from chef.formats.flatbuffer import flex
from chef.model import Operator
from chef.schemas import tflite

_MOST_SETTINGS, _LONGEST_LIST, _LONGEST_STRUCT = 32, 8, 16
_WORD = re.compile(r"[\w,.<>-]{0,32}", re.ASCII)  # SAME, UTF-8, or the equation of an Einsum
_RESOURCE_NAMES = ("container", "shared_name")
_FUNCTION_NAMES = ("name", "call_target_name")  # they say which op it is

# Field numbers of TensorFlow's NodeDef and AttrValue, and of the lists in the latter.
_OP, _INPUT, _ATTRIBUTE = 2, 3, 5
_LIST, _TEXT, _INTEGER, _FLOAT, _BOOL, _TYPE, _SHAPE = range(1, 8)
_GROUP = 3  # a wire type


def refusal(what: str) -> ChefError:
    return ChefError(f"{what} may hold weights, and random ones cannot be put in their place")


class Payloads:
    def __init__(self, has_bytecode: bool) -> None:
        self._has_bytecode = has_bytecode  # an op finds bytes after the flatbuffer by their file offset
        self._aliases: dict[str, str] = {"": ""}

    def strip(self, operator: Operator) -> None:
        if operator.options and operator.options_table:
            fields = tflite.TABLES[operator.options_table]
            operator.options = {
                name: self._option(name, fields[name][1], value) for name, value in operator.options.items()
            }
        if operator.code != "CUSTOM":
            operator.custom_code, operator.custom_options, operator.custom_options_outside = "", b"", False
        elif node := operator.custom_code.startswith("Flex") and self._flex_node(operator.custom_options):
            operator.custom_options = node
        else:
            operator.custom_options = self._payload(operator.custom_options, "its payload")

    def _option(self, name: str, kind: str, value: Any) -> Any:
        if value is None or name in _FUNCTION_NAMES:
            return value
        if kind == "[float]":  # the boundaries of buckets, which come from the training data
            return tuple(((np.arange(len(value)) - len(value) // 2) / 2).tolist())
        if kind == "[ubyte]":
            return self._payload(value, f"its option {name}")
        if kind == "string" and not (name in _RESOURCE_NAMES or _WORD.fullmatch(value)):
            raise refusal(f"its option {name}")
        return self._alias(value) if name in _RESOURCE_NAMES else value

    def _alias(self, name: str) -> str:
        return self._aliases.setdefault(name, f"resource_{len(self._aliases)}")

    def _payload(self, data: Bytes, what: str) -> bytes:
        if len(data) <= flex.LONGEST_ORDERED and (options := flex.decode(data)) is not None:
            if self._has_bytecode and any("offset" in key.lower() for key in options):
                raise refusal(f"what {what} points to, after the model's end,")
            if len(options) <= _MOST_SETTINGS and all(
                _WORD.fullmatch(k) and _is_setting(v) for k, v in options.items()
            ):
                names = {key: self._alias(str(options[key])) for key in _RESOURCE_NAMES if key in options}
                # A map may have bytes that no key leads to. The shortest form has no room for them.
                again = flex.encode(options | names)
                return again if names or len(again) < len(data) else bytes(data)
        elif len(data) < 4 or _is_struct_of_sizes(data):  # the former is a flag or a type, as TensorListReserve has
            return bytes(data)
        raise refusal(f"{what} of {len(data):,} bytes")

    def _flex_node(self, data: Bytes) -> bytes | None:
        """The op's name and its NodeDef, less the names of nodes and devices. None for any other payload."""
        from flatbuffers import flexbuffers

        try:
            name, node = (bytes(flexbuffers.GetRoot(bytes(data)).AsVector[index].AsStringBytes) for index in (0, 1))
        except Exception:  # the library verifies nothing, and fails in any way on other payloads
            return None
        with suppress(DecodeError):
            if re.fullmatch(rb"[\w>]{1,64}", name):
                fields = _fields(node)
                attributes = [self._attribute(value) for number, value in fields if number == _ATTRIBUTE]
                inputs = _field(_INPUT, b"") * sum(number == _INPUT for number, _ in fields)
                return _string_pair(name, _field(_OP, name) + inputs + b"".join(attributes))
        return None

    def _attribute(self, entry: bytes) -> bytes:
        key = "?"
        with suppress(UnicodeDecodeError, DecodeError):
            if len(pair := _fields(entry)) != 2:
                raise DecodeError("an attribute is a name and a value")
            (_, name), (_, value) = pair
            if (key := name.decode()).startswith("_"):  # TensorFlow's notes to itself, which name other nodes
                return b""
            if key in _RESOURCE_NAMES:
                value = b"".join(_field(_TEXT, self._alias(text.decode()).encode()) for _, text in _fields(value))
            if _WORD.fullmatch(key) and _is_attribute_setting(value, in_list=False):
                return _field(_ATTRIBUTE, _field(1, name) + _field(2, value))
        raise refusal(f"its attribute {shortened(key, 40)!r}")


def _is_struct_of_sizes(data: Bytes) -> bool:
    """As MediaPipe's ops have. Floats and packed weights are no small words."""
    return len(data) % 4 == 0 and len(data) <= 4 * _LONGEST_STRUCT and bool((np.frombuffer(data, "<u4") < 256).all())


def _is_setting(value: object) -> bool:
    if isinstance(value, list):
        is_short = len(value) <= _LONGEST_LIST and all(isinstance(item, int) for item in value)
        return is_short or len(value) in (value.count(0), value.count(1))
    return bool(_WORD.fullmatch(value)) if isinstance(value, str) else isinstance(value, int | float | None)


def _is_attribute_setting(value: bytes, in_list: bool) -> bool:
    def allowed(number: int, content: bytes) -> bool:
        if number == _LIST:
            return not in_list and _is_attribute_setting(content, in_list=True)
        if number in (_INTEGER, _BOOL):  # each number ends with a byte below 128
            return sum(byte < 128 for byte in content) <= _LONGEST_LIST
        if number == _TEXT:
            return not in_list and bool(_WORD.fullmatch(content.decode("latin-1")))
        return not in_list if number == _FLOAT else number in (_TYPE, _SHAPE) and len(content) <= 128

    fields = _fields(value)
    return len(fields) <= _LONGEST_LIST and all(allowed(number, content) for number, content in fields)


def _fields(message: bytes) -> list[tuple[int, bytes]]:
    """The number and content of each field of a protobuf message. A zero byte stands for any single number."""
    fields: Any = UnknownFieldSet(Empty.FromString(message))
    if any(field.wire_type == _GROUP for field in fields):
        raise DecodeError("TensorFlow writes no groups")
    return [(field.field_number, field.data if isinstance(field.data, bytes) else b"\0") for field in fields]


def _field(number: int, content: bytes) -> bytes:
    size, head = len(content), [number << 3 | 2]
    while size >= 128:
        head.append(size & 127 | 128)
        size >>= 7
    return bytes([*head, size]) + content


def _string_pair(first: bytes, second: bytes) -> bytes:
    """A FlexBuffers vector with 32-bit offsets. The library writes no string that is not UTF-8."""
    one, two = (struct.pack("<I", len(text)) + text + bytes(4 - len(text) % 4) for text in (first, second))
    string, vector = 5 << 2 | 2, 10 << 2 | 2
    return one + two + struct.pack("<3I5B", 2, len(one) + len(two), len(two) + 4, string, string, 10, vector, 1)
