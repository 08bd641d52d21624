"""Lets the settings in an operator's options and payload through, and refuses what may be weights."""

import re
from typing import Any

import numpy as np

from chef.errors import ChefError, shortened
from chef.files import Bytes
from chef.formats import node_def
from chef.formats.flatbuffer import flex
from chef.model import Operator
from chef.ops.registry import chef_of
from chef.schemas import tflite

_MOST_SETTINGS, _LONGEST_LIST, _LONGEST_STRUCT = 32, 8, 16
_WORD = re.compile(r"[\w,.<>-]{0,32}", re.ASCII)  # SAME, UTF-8, or the equation of an Einsum
_RESOURCE_NAMES = ("container", "shared_name")
_FUNCTION_NAMES = ("name", "call_target_name")  # they say which op it is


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
        elif (options := _own_options(operator)) is not None:
            operator.custom_options = chef_of(operator).encode_payload(self._attributes(options))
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

    def _attributes(self, options: dict[str, Any]) -> dict[str, Any]:
        """Less the names of nodes and devices, and TensorFlow's notes to itself, which name other nodes."""
        kept = {key: value for key, value in options.items() if not key.startswith(("_", node_def.NODE))}
        kept |= {key: self._alias(str(kept[key])) for key in _RESOURCE_NAMES if key in kept}
        for number, (key, value) in enumerate(kept.items()):
            if number >= _MOST_SETTINGS or not (_WORD.fullmatch(key) and _is_attribute_setting(value)):
                raise refusal(f"its attribute {shortened(key, 40)!r}")
        return kept | {key: options[key] for key in options.keys() & {node_def.INPUTS}}


def _own_options(operator: Operator) -> dict[str, Any] | None:
    """Of an op whose payload is no FlexBuffers map."""
    payload = operator.custom_options
    return chef_of(operator).decode_payload(payload) if len(payload) and not flex.is_map(payload) else None


def _is_struct_of_sizes(data: Bytes) -> bool:
    """As many custom ops have. Floats and packed weights are no small words."""
    return len(data) % 4 == 0 and len(data) <= 4 * _LONGEST_STRUCT and bool((np.frombuffer(data, "<u4") < 256).all())


def _is_setting(value: object) -> bool:
    if isinstance(value, list):
        is_short = len(value) <= _LONGEST_LIST and all(isinstance(item, int) for item in value)
        return is_short or len(value) in (value.count(0), value.count(1))
    return bool(_WORD.fullmatch(value)) if isinstance(value, str) else isinstance(value, int | float | None)


def _is_attribute_setting(value: Any) -> bool:
    if isinstance(value, dict):
        return "shape" in value and _is_setting(value["shape"])
    if isinstance(value, list) and 0 < len(value) <= _LONGEST_LIST and isinstance(value[0], str | dict):
        return all(
            item in node_def.TYPE_NUMBERS if isinstance(item, str) else _is_attribute_setting(item) for item in value
        )
    return value is not None and _is_setting(value)
