"""The payload of a Flex op, which is the name of a TensorFlow op and its NodeDef, as a mapping.

An attribute is an entry: a type by its name, a shape as {"shape": sizes}, and the rest as Python has them. The other
fields of the NodeDef have keys that start with "node.", which no attribute's name can.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

from chef.errors import Invalid, suggest
from chef.files import Bytes
from chef.formats.flatbuffer import flex

NODE = "node."
INPUTS = NODE + "inputs"  # converters leave their names empty, and so this is their number
_NAME, _DEVICE, _DEBUG_INFO = NODE + "name", NODE + "device", NODE + "debug_info"
_ORIGINS = {NODE + "original_names": "original_node_names", NODE + "original_functions": "original_func_names"}
_MOST_INPUTS = 1 << 20

_TYPE_NAMES = """float32 float64 int32 uint8 int16 int8 string complex64 int64 bool qint8 quint8 qint32 bfloat16 qint16
    quint16 uint16 complex128 float16 resource variant uint32 uint64 float8_e5m2 float8_e4m3fn float8_e4m3fnuz
    float8_e4m3b11fnuz float8_e5m2fnuz int4 uint4"""
_TYPES = dict(enumerate(_TYPE_NAMES.split(), 1))
TYPE_NUMBERS = {name: number for number, name in _TYPES.items()}

# The fields of TensorFlow's messages, from number 1 on; "*" marks a repeated one. The attributes, a map there, are a
# list of pairs here, which has the same encoding and keeps their order.
_VALUES = "s:bytes i:int64 f:float b:bool type:int32 shape:Shape tensor:bytes"
_MESSAGES = {
    "NodeDef": "name:bytes op:bytes *input:bytes device:bytes *attr:Attribute debug_info:DebugInfo",
    "DebugInfo": "*original_node_names:bytes *original_func_names:bytes",
    "Attribute": "key:bytes value:Value",
    "Value": f"list:List {_VALUES} placeholder:bytes func:bytes",
    "List": "- " + " ".join(f"*{field}" for field in f"{_VALUES} func:bytes".split()),
    "Shape": "- *dim:Dimension unknown_rank:bool",
    "Dimension": "size:int64",
}


@cache
def _node_def_class() -> Any:
    from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

    file: Any = descriptor_pb2.FileDescriptorProto(name="node_def.proto")
    for message_name, fields in _MESSAGES.items():
        message = file.message_type.add(name=message_name)
        for number, word in enumerate(fields.split(), 1):
            if word != "-":
                name, kind = word.lstrip("*").split(":")
                label = "LABEL_REPEATED" if word[0] == "*" else "LABEL_OPTIONAL"
                typed = {"type_name": f".{kind}"} if kind in _MESSAGES else {"type": f"TYPE_{kind.upper()}"}
                packed = word[0] == "*" and kind not in (*_MESSAGES, "bytes")
                message.field.add(name=name, number=number, label=label, options={"packed": packed}, **typed)
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("NodeDef"))


def decode(payload: Bytes) -> dict[str, Any] | None:
    """None for any other payload. A value that has no plainer form, such as a tensor, is {its kind: its bytes}."""
    from google.protobuf.message import DecodeError

    strings = flex.decode_strings(payload, 2)
    try:
        node = strings and _node_def_class().FromString(strings[1])
        if not node:
            return None
        found = {pair.key.decode(): _value(pair.value) for pair in node.attr} | {INPUTS: len(node.input)}
        found |= {key: text.decode() for key, text in ((_NAME, node.name), (_DEVICE, node.device)) if text}
        for key, field in _ORIGINS.items():
            if names := getattr(node.debug_info, field):
                found[key] = [name.decode() for name in names]
    except (DecodeError, UnicodeDecodeError):
        return None
    return found if node.HasField("debug_info") else found | {_DEBUG_INFO: False}


def _value(value: Any) -> Any:
    for field, content in value.ListFields():
        if field.name == "list":
            return [_plain(part.name, item) for part, items in content.ListFields() for item in items]
        return _plain(field.name, content)
    return None


def _plain(kind: str, content: Any) -> Any:
    if kind == "shape":
        return {kind: None if content.unknown_rank else [dimension.size for dimension in content.dim]}
    if kind == "s" and (text := content.decode(errors="replace")).encode() == content:
        return {"string": text} if text in TYPE_NUMBERS else text
    if kind == "type":
        return _TYPES.get(content, {kind: content})
    return flex.shortest_float32(content) if kind == "f" else content if kind in ("i", "b") else {kind: content}


def encode(op: str, options: Mapping[str, Any]) -> bytes:
    """As the converter writes it, with the attributes in the order given."""
    node = _node_def_class()(op=op.encode())
    if options.get(_DEBUG_INFO, True):
        node.debug_info.SetInParent()
    for key, value in options.items():
        try:
            if key.startswith(NODE):
                _set_field(node, key, value)
            else:
                _set_attribute(node.attr.add(key=key.encode()).value, value)
        except (TypeError, ValueError, AttributeError, OverflowError):
            raise Invalid(f"a NodeDef cannot hold this value of {key}", option=key) from None
    return flex.encode_strings([node.op, node.SerializeToString()])


def _set_field(node: Any, key: str, value: Any) -> None:
    if key == INPUTS:
        if not 0 <= value <= _MOST_INPUTS:
            raise ValueError
        node.input.extend([b""] * value)
    elif key in _ORIGINS:
        names = value if isinstance(value, list) else [value]
        getattr(node.debug_info, _ORIGINS[key]).extend(name.encode() for name in names)
    elif key in (_NAME, _DEVICE):
        setattr(node, key.removeprefix(NODE), value.encode())
    elif key != _DEBUG_INFO:
        advice = suggest(key, [INPUTS, _NAME, _DEVICE, _DEBUG_INFO, *_ORIGINS])
        raise Invalid(f'a NodeDef has no field "{key}"{advice}', option=key)


def _set_attribute(target: Any, value: Any) -> None:
    if isinstance(value, list | tuple):
        if len({kind for kind, _ in map(_stored, value)}) > 1:
            raise ValueError
        target.list.SetInParent()
        for kind, content in map(_stored, value):
            getattr(target.list, kind).add(**content) if kind == "shape" else getattr(target.list, kind).append(content)
    else:
        target.MergeFrom(type(target)(**dict([_stored(value)])))


def _stored(value: Any) -> tuple[str, Any]:
    """The field of an AttrValue that holds it, and in what form."""
    if isinstance(value, str):
        return ("type", TYPE_NUMBERS[value]) if value in TYPE_NUMBERS else ("s", value.encode())
    if isinstance(value, int | float):
        return "b" if isinstance(value, bool) else "f" if isinstance(value, float) else "i", value
    ((kind, content),) = value.items()
    if kind == "shape":
        is_unranked = content is None
        return kind, {"unknown_rank": True} if is_unranked else {"dim": [{"size": size or None} for size in content]}
    return ("s", content.encode()) if kind == "string" else (kind, content)
