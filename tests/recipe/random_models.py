"""Hypothesis strategies for models that use every part of the format and mostly make no sense, and for networks."""

from hypothesis import strategies as st

from chef.formats.flatbuffer import flex
from chef.model import (
    Blocks,
    Buffer,
    ExternalBuffer,
    Metadata,
    Model,
    Opcode,
    Operator,
    Quantization,
    Signature,
    Subgraph,
    Tensor,
)
from chef.model.sparsity import Dimension, IndexVector, Sparsity
from chef.model.types import TensorType
from chef.ops.registry import chef_of
from chef.schemas import tflite

AWKWARD = [
    "",
    "x",
    "null",
    "1",
    "1e5",
    "true",
    "$a",
    "$$",
    "a: b",
    "#",
    "<<",
    "é\u2028\x85\ufeff",
    '"\\u0041\n',
    "n" * 1100,
]
names = st.sampled_from(AWKWARD) | st.text(max_size=6)
floats = st.floats(width=32, allow_nan=False) | st.sampled_from([float("nan"), 7.038530691851209e-26])
int32s = st.integers(-2, 5) | st.integers(-(2**31), 2**31 - 1)
blobs = st.binary(max_size=12) | st.sampled_from([b"\1" * 600, bytes(range(256)), b"$a\0\0"])
json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**40), 2**40) | st.floats(allow_nan=False) | names,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(AWKWARD[:11]), inner, max_size=2),
    max_leaves=4,
)


def several(elements, most=3):
    return st.lists(elements, max_size=most).map(tuple)


def field_values(kind):
    if kind in ("[ubyte]", "string"):
        return names if kind == "string" else blobs
    if kind.startswith("["):
        return several(field_values(kind[1:-1]))
    if kind in tflite.ENUMS:
        return st.sampled_from(list(tflite.ENUMS[kind]))
    return {"bool": st.booleans(), "float": floats, "uint": st.integers(0, 2**32 - 1)}.get(kind, int32s)


vectors = st.builds(
    IndexVector, several(st.integers(0, 255)), st.sampled_from(["Int32Vector", "Uint8Vector", "Uint16Vector"])
)
dimensions = st.builds(Dimension, field_values("DimensionType"), int32s, st.none() | vectors, st.none() | vectors)
quantizations = st.builds(
    lambda *fields: Quantization(*fields),
    several(floats),
    several(st.integers(-1, 1)),
    st.integers(-1, 3),
    several(floats, 1),
    several(floats, 1),
)
variant_parts = st.fixed_dictionaries(
    {"shape": several(int32s), "type": field_values("TensorType"), "has_rank": st.booleans()}
)


def rarely(values, otherwise=None):
    return st.integers(0, 3).flatmap(lambda roll: values if roll == 3 else st.just(otherwise))


@st.composite
def tensors(draw, buffers):
    kind, shape = draw(st.sampled_from(TensorType)), draw(several(st.integers(-2, 3)))
    tensor = Tensor(draw(names | st.just("\udcff")), kind, shape, draw(buffers), has_rank=draw(st.booleans()))
    if min(shape, default=1) > 0 and draw(st.booleans()):
        size = kind.byte_size(tensor.size)
        tensor.buffer = Buffer(draw(st.binary(min_size=size, max_size=size)))
    tensor.quant, tensor.is_variable = draw(st.none() | quantizations), draw(rarely(st.booleans(), False))
    tensor.shape_signature = draw(rarely(several(st.integers(-1, 2)), ()))
    tensor.sparsity = draw(rarely(st.builds(Sparsity, several(int32s), several(int32s), several(dimensions, 2))))
    tensor.variant_tensors = draw(rarely(several(variant_parts, 2), ()))
    tensor.external_buffer = draw(rarely(st.integers(0, 2), 0))
    return tensor


@st.composite
def operators(draw, operands):
    code = draw(st.sampled_from([*tflite.BUILTINS, "BUILTIN_999"]) | st.just("CUSTOM"))
    operator = Operator(code, list(draw(several(operands, 4))), list(draw(several(operands, 2))), version=draw(int32s))
    own = chef_of(operator).table
    table = operator.options_table = draw(rarely(st.none() | st.sampled_from(tflite.OPTION_TABLES), own))
    if table and draw(rarely(st.just(False), True)):
        fields = {name: field_values(kind) for name, (_, kind, _) in tflite.TABLES[table].items()}
        operator.options = draw(st.fixed_dictionaries({}, optional=fields))
    payloads = blobs | st.dictionaries(st.sampled_from(AWKWARD[:11]), json_values, max_size=3).map(flex.encode)
    operator.custom_code = draw(names | st.just("MatMul") if code == "CUSTOM" else rarely(names, ""))
    operator.custom_options = draw(payloads if code == "CUSTOM" else rarely(payloads, b""))
    operator.custom_options_outside = draw(rarely(st.booleans(), False))
    operator.intermediates = draw(rarely(several(operands), ()))
    operator.mutating_variable_inputs = draw(rarely(several(st.booleans()), ()))
    operator.debug_metadata_index = draw(rarely(int32s, -1))
    return operator


@st.composite
def graphs(draw, buffers):
    own = draw(st.lists(tensors(buffers), max_size=4))
    operands = st.sampled_from([*own, *own, None])
    for tensor in own:
        if tensor.quant and draw(st.booleans()):
            blocks = Blocks(draw(operands), draw(operands), draw(int32s))
            sizes = draw(several(int32s))
            details = [
                {"blocks": blocks._replace(block_shape=sizes)},
                {"blocks": blocks._replace(quantized_dimensions=sizes, table="MultiAxisQuantization")},
                {"custom": draw(blobs)},
            ]
            tensor.quant = tensor.quant._replace(**draw(st.sampled_from(details)))
    ends = [list(draw(several(operands))) for _ in range(2)]
    return Subgraph(own, draw(st.lists(operators(operands), max_size=3)), *ends, draw(names), draw(rarely(int32s, -1)))


@st.composite
def models(draw, payloads=True):
    """Without `payloads`, it has no bytes or text that only one runtime understands."""
    buffers = st.sampled_from([None, None, Buffer(draw(blobs)), Buffer(draw(blobs))])
    model = Model(draw(st.lists(graphs(buffers), max_size=3)), description=draw(names), version=draw(st.integers(0, 4)))
    for number, graph in enumerate(model.subgraphs):
        if graph.tensors and draw(st.booleans()):
            ends = several(st.tuples(names, st.sampled_from(graph.tensors)))
            model.signatures.append(Signature(draw(names), number, draw(ends), draw(ends), draw(rarely(names, ""))))
    model.metadata = draw(st.lists(st.builds(Metadata, names, buffers), max_size=3))
    model.metadata_buffers = list(draw(rarely(several(buffers), ())))
    model.numbered_buffers = [Buffer(draw(blobs), number) for number in draw(st.sets(st.integers(1, 9), max_size=2))]
    model.unused_opcodes = list(
        draw(rarely(several(st.builds(Opcode, st.sampled_from(["ADD", "CUSTOM"]), names, int32s)), ()))
    )
    model.external_buffer_groups = list(draw(rarely(several(names), ())))
    model.external_buffers = list(draw(rarely(several(st.builds(ExternalBuffer, *[st.integers(0, 9)] * 4, names)), ())))
    model.offset_layout = draw(st.booleans())
    model.trailer = draw(rarely(blobs.map(lambda data: b"TAIL" + data), b""))
    model.associated_files = list(draw(rarely(several(st.tuples(st.sampled_from(["a.txt", "é/b"]), blobs), 1), ())))
    if not payloads:
        _drop_payloads(model)
    return model


def _drop_payloads(model):
    for operator in model.operators():
        operator.custom_options = b""
        for name in list(operator.options or ()):
            if tflite.TABLES[operator.options_table][name][1] == "[ubyte]" or name == "backend_config":
                del operator.options[name]
        if operator.code in ("CUSTOM", "STABLEHLO_CUSTOM_CALL"):
            operator.inputs = [t for t in operator.inputs if not t or (t.type.bits != 8 and t.type != "STRING")]
    for tensor in (tensor for graph in model.subgraphs for tensor in graph.tensors):
        tensor.quant, tensor.external_buffer = tensor.quant and tensor.quant._replace(custom=None), 0


@st.composite
def networks(draw):
    """The recipe of a chain of layers that runs, in any precision."""

    def learned(*shape):
        return {"shape": list(shape), "gaussian": [0.1, 0.3]}

    depth, operations = 3, []
    kinds = st.sampled_from(["Conv2D", "DepthwiseConv2D", "FullyConnected", "Add", "Mul", "PRelu", "Gather"])
    for number, kind in enumerate(["Conv2D", *draw(st.lists(kinds, max_size=4))]):
        width = draw(st.integers(2, 6))
        operands, options, depth = {
            "Conv2D": ([learned(width, 3, 3, depth), learned(width)], {"padding": "SAME", "activation": "RELU"}, width),
            "DepthwiseConv2D": ([learned(1, 3, 3, depth), learned(depth)], {"padding": "SAME"}, depth),
            "FullyConnected": ([learned(width, depth), learned(width)], {"keep_num_dims": True}, width),
            "Add": ([learned(depth)], {}, depth),
            "Mul": ([learned()], {}, depth),
            "PRelu": ([learned(1, 1, depth)], {}, depth),
            "Gather": ([[depth - 1] * width], {"axis": 3}, width),
        }[kind]
        inputs = [f"x{number}", *operands]
        operations.append({"type": kind, "inputs": inputs, "output": f"x{number + 1}", "options": options})
    precision = draw(st.sampled_from(["int8", "float32", "uint8", "int16", "float16-weights", "int8-weights"]))
    return {"precision": precision, "operands": {"x0": {"shape": [1, 4, 4, 3]}}, "operations": operations}
