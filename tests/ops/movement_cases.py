"""One small model of each op that moves data, in any type, and ways to vary such a model."""

import warnings

from ai_edge_litert.interpreter import Interpreter, OpResolverType

import chef
from chef.model import Buffer
from chef.model.packing import pack
from chef.ops import registry
from tests.oracle import constant, one_op, tensor


def ints(values, kind="int32"):
    return constant(kind, values)


def model_of(name, kind, **quant):
    """Data operands are graph inputs, and settings are constants."""

    def x(*shape):
        return tensor(kind, shape, **quant)

    operands, results, options = {
        "Reshape": ([x(2, 3, 4), ints([4, -1])], 1, {}),
        "Squeeze": ([x(1, 4, 1, 2)], 1, {"squeeze_dims": (-2,)}),
        "ExpandDims": ([x(2, 4), ints(-2)], 1, {}),
        "Transpose": ([x(2, 3, 4), ints([2, 0, 1])], 1, {}),
        "ReverseV2": ([x(2, 3, 4), ints([-1, 1])], 1, {}),
        "ReverseSequence": ([x(4, 2, 3), ints([3, 0, 4])], 1, {"seq_dim": 0, "batch_dim": 2}),
        "Concatenation": ([x(2, 3), x(2, 1), x(2, 2)], 1, {"axis": -1}),
        "Pack": ([x(2, 3), x(2, 3)], 1, {"axis": -2, "values_count": 2}),
        "Unpack": ([x(2, 3, 2)], 3, {"axis": -2, "num": 3}),
        "Split": ([ints(-1), x(2, 6)], 3, {"num_splits": 3}),
        "SplitV": ([x(2, 6), ints([1, -1, 2]), ints(1)], 3, {"num_splits": 3}),
        "Slice": ([x(3, 5), ints([1, 1]), ints([-1, 3])], 1, {}),
        "StridedSlice": ([x(3, 5), ints([0, 4]), ints([3, 0]), ints([2, -1])], 1, {}),
        "DynamicUpdateSlice": ([x(4, 5), x(2, 3), ints([-1, 9])], 1, {}),
        "Pad": ([x(2, 3), ints([[1, 0], [2, 1]])], 1, {}),
        "PadV2": ([x(2, 3), ints([[1, 0], [2, 1]]), x()], 1, {}),
        "MirrorPad": ([x(2, 3), ints([[1, 0], [2, 1]])], 1, {"mode": "REFLECT"}),
        "Dilate": ([x(2, 3), ints([3, 2]), x()], 1, {}),
        "BroadcastTo": ([x(3, 1), ints([2, 3, 2])], 1, {}),
        "Tile": ([x(2, 3), ints([3, 2])], 1, {}),
        "Fill": ([ints([2, 3]), x()], 1, {}),
        "ZerosLike": ([x(2, 3)], 1, {}),
        "OneHot": ([ints([[0, 2], [-1, 3]]), ints(3), x(), x()], 1, {"axis": 1}),
        "Gather": ([x(5) if kind == "string" else x(5, 2), ints([[4, 0], [1, 1]])], 1, {}),
        "GatherNd": ([x(3, 4, 2), ints([[2, 3], [0, 1]])], 1, {}),
        "ScatterNd": ([ints([[2], [0], [2]]), x(3, 4), ints([4, 4])], 1, {}),
        "SparseToDense": ([ints([[1, 2], [0, 0], [1, 2]]), ints([2, 3]), x(3), x()], 1, {}),
        "SpaceToDepth": ([x(2, 4, 6, 2)], 1, {"block_size": 2}),
        "DepthToSpace": ([x(2, 2, 3, 8)], 1, {"block_size": 2}),
        "SpaceToBatchND": ([x(2, 3, 4, 2), ints([2, 3]), ints([[1, 0], [0, 2]])], 1, {}),
        "BatchToSpaceND": ([x(12, 2, 3, 2), ints([2, 3]), ints([[1, 0], [0, 2]])], 1, {}),
        "MatrixDiag": ([x(2, 3)], 1, {}),
        "MatrixSetDiag": ([x(2, 3, 4), x(2, 3)], 1, {}),
    }[name]
    return one_op(name, operands, [x() for _ in range(results)], **options)


def feed_settings(model):
    """Makes the constants graph inputs, and returns their values."""
    graph = model.subgraphs[0]
    settings = {item: item.values() for item in graph.tensors if item.is_constant and item.size}
    for item in settings:
        item.buffer = None
        graph.inputs.append(item)
    return list(settings.values())


def freeze_settings(model, inputs):
    """Makes constants of the settings that are fed, and returns the values of the other inputs."""
    graph, fed = model.subgraphs[0], dict(zip(model.subgraphs[0].inputs, inputs))
    (operator,) = graph.operators
    for position, item in enumerate(operator.inputs):
        if item in fed and registry.chef_of(operator).role(position).kind == "setting":
            item.buffer = Buffer(pack(fed.pop(item), item.type))
    graph.inputs = list(fed)
    return list(fed.values())


def freeze_inputs(model):
    """Makes constants of seeded inputs, for the types that LiteRT's Python interface cannot feed."""
    graph = model.subgraphs[0]
    with warnings.catch_warnings(action="ignore"):
        drawn = chef.Runtime(model).draw_inputs()
    for item in graph.inputs:
        item.buffer = Buffer(pack(drawn[item.name], item.type))
    graph.inputs = []
    return model


def undeclared(model):
    """Without the shapes of the results, which some kernels of LiteRT would trust."""
    other = model.copy()
    for result in other.subgraphs[0].outputs:
        result.shape = ()
    return other


def litert_can_run(model):
    try:
        interpreter = Interpreter(model_content=bytes(model), experimental_op_resolver_type=OpResolverType.BUILTIN_REF)
        interpreter.allocate_tensors()
        interpreter.invoke()
    except (RuntimeError, ValueError):
        return False
    return True


def x(*shape):
    return tensor("float32", shape)


def build(name, *operands, results=1, **options):
    """A tuple is the shape of a float32 input; a number or a list is an int32 constant."""
    tensors = [x(*o) if isinstance(o, tuple) else ints(o) if isinstance(o, int | list) else o for o in operands]
    kind = tensors[registry.find(name).lead].type
    return one_op(name, tensors, [tensor(kind) for _ in range(results)], **options)


def result_of(model, *inputs):
    (result,) = chef.run(model, list(inputs)).values()
    return result
