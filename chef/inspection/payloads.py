"""Payloads as mappings, for `show` and `diff`."""

from typing import Any

from chef.formats import node_def
from chef.formats.flatbuffer import flex
from chef.model import Operator
from chef.ops.registry import chef_of


def payload_options(operator: Operator) -> dict[str, Any] | None:
    """What `custom_options` holds, in the op's own form or as a FlexBuffers map. None if it is neither."""
    own = chef_of(operator).decode_payload(operator.custom_options)
    return flex.decode(operator.custom_options) if own is None else own


def readable_options(operator: Operator, options: dict[str, Any]) -> dict[str, Any]:
    """These options of its table and those of its payload, with a mapping in place of the bytes that hold one."""
    options = {name: _readable(value) for name, value in options.items()}
    if not len(operator.custom_options):
        return options
    if (decoded := payload_options(operator)) is None:
        return options | {"custom_options": operator.custom_options}
    return options | {name: value for name, value in decoded.items() if not name.startswith(node_def.NODE)}


def spread(options: dict[str, Any]) -> dict[str, Any]:
    """With each entry of a mapping that an option's bytes hold as an option of its own, named `option.key`."""
    found: dict[str, Any] = {}
    for name, value in options.items():
        is_map = isinstance(entries := _readable(value), dict)
        found |= {f"{name}.{key}": item for key, item in entries.items()} if is_map else {name: value}
    return found


def _readable(value: Any) -> Any:
    attributes = flex.decode_attributes(value) if isinstance(value, bytes | memoryview) else None
    return value if attributes is None else attributes
