"""Operators that are nearly valid. Damage to a whole file seldom gets as far as an op's rules and its kernel."""

import warnings
import zlib
from contextlib import suppress
from functools import cache, partial
from itertools import product

import numpy as np

import chef
from chef.analysis.rules import Rules, bind
from chef.analysis.shapes import Shapes
from chef.arithmetics.registry import ARITHMETICS
from chef.formats.flatbuffer import flex
from chef.inspection.show.rendering import render
from chef.model import Blocks, Buffer, Quantization, Tensor
from chef.model.packing import pack
from chef.model.types import FLOAT16, FLOAT32, INT32, STRING, TensorType
from chef.ops.base import NotKnown
from chef.ops.registry import all_chefs, chef_of
from chef.recipe.suites import example_of
from chef.schemas import tflite

_SIZES = [0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 8, 16, 33, 2**31 - 1]
_INTEGERS = [0, 0, 1, 1, -1, -1, 2, 2, 3, 4, 5, -2, -3, 7, 32, 127, -128, 255, 65536, 2**31 - 1, -(2**31)]
_FLOATS = [0.0, 1.0, -1.0, 0.5, 2.0**-15, 1 / 256, 0.02, 1e-45, 1e-20, 1e20, 3.4e38, np.inf, -np.inf, np.nan]
_USUAL_TYPES = [TensorType[name] for name in ("FLOAT32", "INT8", "UINT8", "INT16", "INT32", "INT64")]


@cache
def forms():
    """Each op that has a kernel, in each of its precisions."""
    return [(op, name) for op in all_chefs() if op.has_kernel for name in dict.fromkeys([None, *op.precisions])]


@cache
def examples(op, precision):
    models = []
    for case in chef.cases(example_of(op)):
        recipe = case.recipe
        if precision:
            recipe.message.precision = precision
        with suppress(chef.ChefError), warnings.catch_warnings(action="ignore"):
            models.append(chef.build(recipe))
    return models or examples(op, None)


def damaged(random):
    """The bytes of a model."""
    op, precision = random.choice(forms())
    return damaged_form(random.choice(examples(op, precision)), op, random)


def damaged_form(good, op, random):
    while True:
        model = good.copy()
        graph, operator = random.choice([(g, o) for g in model.subgraphs for o in g.operators if chef_of(o) is op])
        for _ in range(random.choice([1, 1, 2, 2, 3, 5])):
            random.choice(_WAYS)(graph, operator, random)
        with suppress(chef.ChefError):  # a value that its field cannot hold
            return bytes(model)


_OTHER_RUNS = list(product(ARITHMETICS, (True, False)))[1:]


def check(data):
    """Raises nothing, whatever the damage. True if the model runs."""
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # NumPy's warnings are no message for a user
        warnings.simplefilter("ignore", chef.ChefWarning)
        ran = False
        with suppress(chef.ChefError):
            model = chef.load(data)
            render(model, "json")
            for operator in model.operators():
                _ask_every_rule(bind(operator, model))
            for arithmetic, fast in ("litert", True), _OTHER_RUNS[zlib.crc32(data) % len(_OTHER_RUNS)]:
                with suppress(chef.ChefError):
                    ran = bool(chef.Runtime(model, arithmetic=arithmetic, fast=fast).run()) or ran
        return ran


def _ask_every_rule(op):
    """As a build does, which goes on after a form that has no kernel."""
    with suppress(chef.ChefError, NotKnown):
        rules = Rules(op)
        asked = [op.chef.version, op.chef.derive, op.chef.implied_operands, op.chef.multiply_adds]
        asked += [partial(op.chef.domain, position=n) for n, tensor in enumerate(op.operands) if tensor]
        for rule in asked:
            with suppress(chef.ChefError, NotKnown), np.errstate(all="ignore"):
                rule(op)
        rules.types()
        for position in range(len(op.outputs)):
            op.chef.quantization(op, position)
        with suppress(chef.Unsupported):
            rules.check()
        Shapes(op.model).results(op)


def _fill(tensor, random):
    if tensor.size > 10_000 or tensor.rank > 16 or not all(0 <= n <= 10_000 for n in tensor.shape):
        return
    if tensor.type.is_opaque:
        return
    choices = [b"", b"a", b"a b c"] if tensor.type == STRING else _INTEGERS if tensor.type.is_integer else _FLOATS
    choices = random.choice([choices, choices[:8], choices[:3], [random.choice(choices)]])
    with np.errstate(all="ignore"):
        values = np.array(random.choices(choices, k=tensor.size)).astype(tensor.type.dtype).reshape(tensor.shape)
        tensor.buffer, tensor.sparsity = Buffer(pack(values, tensor.type)), None


def _some(operator, random):
    """One tensor, or all that are like one, so that the checks that they agree let the damage through."""
    tensors = list(operator.tensors()) or [Tensor()]
    one = random.choice(tensors)
    return [one] if random.random() < 0.6 else [t for t in tensors if t.type == one.type]


def _change(tensor, random, **fields):
    for name, value in fields.items():
        setattr(tensor, name, value)
    if tensor.buffer and random.random() < 0.97:
        _fill(tensor, random)


def _shape(graph, operator, random):
    at, size, way = random.randrange(-3, 3), random.choice(_SIZES), random.randrange(6)
    for tensor in _some(operator, random):
        shape, axis = tensor.shape, at % max(tensor.rank, 1)
        before, after = shape[:axis], shape[axis + 1 :]
        ways = (), (*before, *after), (*before, size, *shape[axis:]), shape[::-1], *[(*before, size, *after)] * 2
        _change(tensor, random, shape=ways[way], shape_signature=())


def _size(graph, operator, random):
    """One size becomes another, wherever it stands."""
    old, new = random.choice([1, *(n for t in operator.tensors() for n in t.shape)]), random.choice(_SIZES)
    for tensor in operator.tensors():
        if old in tensor.shape:
            _change(tensor, random, shape=tuple(new if n == old else n for n in tensor.shape), shape_signature=())


def _signature(graph, operator, random):
    for tensor in _some(operator, random):
        tensor.shape_signature = tuple(random.choice([-1, size]) for size in tensor.shape)


def _type(graph, operator, random):
    kind = random.choice(random.choice([_USUAL_TYPES, list(TensorType)]))
    quant = Quantization.of(0.05) if kind.is_integer and random.random() < 0.6 else None
    for tensor in _some(operator, random):
        _change(tensor, random, type=kind, quant=tensor.quant or quant)


def _quantization(graph, operator, random):
    for tensor in _some(operator, random):
        axis = random.randrange(-1, tensor.rank + 1)
        count = min(random.choice([1, 1, 1, 2, *tensor.shape[axis : axis + 1] * 2]), 100)
        scales = (random.choice([*_FLOATS, *[tensor.scale] * 8]),) * count
        zero_points = (random.choice([0, 0, random.choice(_INTEGERS)]),) * random.choice([count, count, count, 1, 0])
        tensor.quant = random.choice([None, *[Quantization(scales, zero_points, axis if count > 1 else 0)] * 6])


def _blocks(graph, operator, random):
    for tensor in _some(operator, random):
        block = random.choice([0, 1, 2, 4, 32, -1])
        shape = (*tensor.shape[:-1], *(size // max(block, 1) for size in tensor.shape[-1:]))
        scales, zeros = Tensor("s", random.choice([FLOAT16, FLOAT32]), shape), Tensor("z", INT32, shape)
        for part in scales, zeros:
            _fill(part, random)
            graph.tensors.append(part)
        block_shape = random.choice([(), (*[1] * (tensor.rank - 1), block)])
        tensor.quant = Quantization(blocks=Blocks(scales, random.choice([None, zeros]), block, block_shape))


def _values(graph, operator, random):
    for tensor in [t for t in _some(operator, random) if t in operator.inputs]:
        _fill(tensor, random)
        graph.inputs = [other for other in graph.inputs if other is not tensor]


def _constancy(graph, operator, random):
    for tensor in [t for t in _some(operator, random) if t in operator.inputs]:
        tensor.buffer, tensor.is_variable = None, random.random() < 0.15
        graph.inputs += [tensor] * (not tensor.is_variable and tensor not in graph.inputs)


def _wiring(graph, operator, random):
    side = random.choice([operator.inputs] * 3 + [operator.outputs])
    at = random.randint(0, len(side))
    side[at : at + 1] = random.choice([[], [None], [random.choice(graph.tensors or [None])]])


def _option(graph, operator, random):
    if stated := flex.decode(operator.custom_options):
        stated[random.choice(list(stated))] = random.choice([*_INTEGERS, *_FLOATS, "a", None, True, [1, 2], []])
        operator.custom_options = flex.encode(stated)
    if not (table := chef_of(operator).table) or not tflite.TABLES[table]:
        return
    name, (_, kind, _) = random.choice(list(tflite.TABLES[table].items()))
    choices = {"float": _FLOATS, "bool": [False, True], "string": ["", "a"]}.get(kind.strip("[]"), _INTEGERS)
    choices = [*tflite.ENUMS[kind], 99] if kind in tflite.ENUMS else choices
    value = random.choice(choices)
    if kind[0] == "[":
        old = (operator.options or {}).get(name) or ()
        value = tuple(random.choice([item, item, value]) for item in old)[random.random() < 0.2 :] or (value,)
        value = bytes(item % 256 for item in value) if kind == "[ubyte]" else value
    operator.options_table, operator.options = table, (operator.options or {}) | {name: value}


_WAYS = [_signature, _blocks, _wiring, *[_type, _constancy, _size] * 2, *[_shape, _quantization, _values, _option] * 4]
