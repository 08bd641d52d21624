"""The arrangements of ops that optimizers match: chef's passes, the TFLite converter, ONE and ONNX rewriters."""

import math
from collections.abc import Callable, Collection
from typing import NamedTuple

from chef.arithmetics.common.fused_activation import OPTION
from chef.fuzzing.generating.forms import data_type
from chef.fuzzing.generating.growth import Growth
from chef.fuzzing.generating.near_misses import OffTheMenu, form_named
from chef.fuzzing.generating.sketch import Sketch
from chef.model import Tensor
from chef.numerics.windows import Windows
from chef.ops.drawing import Instance, NoFit, Operand, given
from chef.ops.roles import Domain

_NEAR_MISS_SHARE = 0.5
_TRIES = 6

_LAYERS = ("Conv2D", "DepthwiseConv2D", "TransposeConv", "FullyConnected")
_ARITHMETIC = ("Add", "Sub", "Mul", "Div")
_POOLS = ("AveragePool2D", "MaxPool2D", "L2Pool2D")
_VIEWS = ("Reshape", "Squeeze", "ExpandDims")
_CLAMPS = ("ReLU", "ReLU6", "ReLUN1To1", "ReLU0To1")
_UNARY = ("Abs", "Neg", "Tanh", "Logistic", "HardSwish", "LeakyRelu", "ReLU", "ReLU6")
_BOUNDS = ((0, 6), (0, 6), (-1, 1), (0, 1), (0, None), (None, 6))

Spelling = Callable[[Sketch, Tensor], object]


class Pattern(NamedTuple):
    spell: Spelling
    operators: int  # at least
    ranks: Collection[int]  # of the tensor that it starts from
    weight: float
    needs_floats: bool


PATTERNS: list[Pattern] = []


def _pattern(
    operators: int, ranks: Collection[int] = (1, 2, 3, 4), weight: float = 1, needs_floats: bool = False
) -> Callable[[Spelling], Spelling]:
    def register(spell: Spelling) -> Spelling:
        PATTERNS.append(Pattern(spell, operators, ranks, weight, needs_floats))
        return spell

    return register


def add_pattern(growth: Growth, anchor: Tensor | None) -> None:
    """A whole one or its near miss, or nothing."""
    rng, has_floats = growth.rng, data_type(growth.precision_of(anchor)).is_float
    fitting = [p for p in PATTERNS if p.operators <= growth.room and (has_floats or not p.needs_floats)]
    tries = _TRIES
    for pattern in sorted(fitting, key=lambda pattern: rng.expovariate(pattern.weight)):
        sketch = Sketch(growth, rng.randrange(pattern.operators) if rng.random() < _NEAR_MISS_SHARE else None)
        try:
            with growth.assembly.tentatively():
                pattern.spell(sketch, sketch.start(anchor, pattern.ranks))
            return
        except NoFit as reason:
            # A short menu leaves few patterns, and those should come up all the same.
            if not isinstance(reason, OffTheMenu) and not (tries := tries - 1):
                return


def _affine(s: Sketch, x: Tensor, *names: str) -> Tensor:
    name = s.one_of(*names or _ARITHMETIC)
    size = s.magnitude(x) / 2
    constant = s.by_channel(x, -size, size) if name in ("Add", "Sub") else s.by_channel(x, 0.3, 3)
    return s.either_way(name, x, constant) if name in ("Add", "Mul") else s.op(name, x, constant)


def _clamped(s: Sketch, x: Tensor) -> Tensor:
    if s.rng.random() < 0.7:
        return s.op(s.one_of(*_CLAMPS), x)
    for name, bound in s.rng.sample([*zip(("Maximum", "Minimum"), s.rng.choice(_BOUNDS))], 2):
        x = x if bound is None else s.either_way(name, x, bound)
    return x


def _fusing(s: Sketch, x: Tensor) -> Tensor:
    return s.drawn(s.rng.choice([_LAYERS, _LAYERS, _ARITHMETIC, (*_POOLS, "Concatenation")]), x)


def _times(s: Sketch, x: Tensor, factor: float) -> Tensor:
    return s.either_way("Mul", x, factor) if s.one_of("Mul", "Mul", "Div") == "Mul" else s.op("Div", x, 1 / factor)


def _product(s: Sketch, x: Tensor, gate: Tensor, factor: float) -> Tensor:
    first, second = s.rng.sample([x, gate], 2)
    if s.rng.random() < 0.5:
        return _times(s, s.op("Mul", first, second), factor)
    return s.either_way("Mul", _times(s, first, factor), second)


def _axes(s: Sketch, x: Tensor) -> list[int]:
    return s.rng.sample(range(x.rank), x.rank)


def _inverse(axes: list[int]) -> list[int]:
    return [axes.index(axis) for axis in range(len(axes))]


def _activation(s: Sketch, x: Tensor) -> Tensor:
    return _clamped(s, x) if s.rng.random() < 0.85 else s.op(s.one_of("Tanh", "HardSwish", "Logistic"), x)


@_pattern(2, (2, 4), weight=5)
def fused_activation(s: Sketch, x: Tensor) -> None:
    _activation(s, _fusing(s, x))


@_pattern(3, (2, 4))
def activation_behind_a_move(s: Sketch, x: Tensor) -> None:
    _clamped(s, s.drawn((*_VIEWS, "Transpose"), _fusing(s, x)))


@_pattern(2, weight=2)
def clamps_in_a_row(s: Sketch, x: Tensor) -> None:
    _clamped(s, _clamped(s, x))


@_pattern(2, (2, 4, 4), weight=5)
def affine_after_a_layer(s: Sketch, x: Tensor) -> None:
    _affine(s, s.drawn(_LAYERS, x), "Mul", *_ARITHMETIC)


@_pattern(3, (2, 4, 4), weight=2)
def factor_after_one_of_two_tied_layers(s: Sketch, x: Tensor) -> None:
    form, instance = s.instance(_LAYERS, x)
    first = s.add(form, x, instance)
    second = s.add(form, x, Instance(s.producer(first).inputs, instance.options))
    _affine(s, s.rng.choice([first, second]), "Mul", "Mul", "Div")


@_pattern(4, (2, 4, 4))
def batch_norm(s: Sketch, x: Tensor) -> None:
    _clamped(s, _affine(s, _affine(s, s.drawn(_LAYERS, x), "Mul"), "Add"))


@_pattern(2, (2, 4, 4), weight=3)
def affine_before_a_layer(s: Sketch, x: Tensor) -> None:
    s.drawn(_LAYERS, _affine(s, x))


@_pattern(2, weight=2)
def constants_in_a_row(s: Sketch, x: Tensor) -> None:
    names = s.rng.choice([("Mul", "Div"), ("Mul", "Div"), ("Add", "Sub"), _ARITHMETIC])
    _affine(s, _affine(s, x, *names), *names)


@_pattern(3, (2, 3))
def layers_side_by_side(s: Sketch, x: Tensor) -> None:
    form, instance = s.instance(["FullyConnected"], x)
    s.op(s.one_of("Add", "Sub", "AddN"), s.add(form, x, instance), s.add(form, x, instance))


@_pattern(2, (4,), weight=2.5)
def pad_before_a_window(s: Sketch, x: Tensor) -> None:
    """By what SAME would add."""
    window, strides, dilations = (
        tuple(s.rng.choices(each, k=2)) for each in ((1, 2, 3, 3, 5), (1, 1, 2), (1, 1, 1, 2))
    )
    name, depth, channels = (
        s.one_of("Conv2D", "Conv2D", "DepthwiseConv2D", *_POOLS[:2]),
        x.shape[3],
        s.rng.randint(1, 4),
    )
    options = {"padding": "VALID", "stride_h": strides[0], "stride_w": strides[1]}
    if name in _POOLS:
        learned, dilations = [], (1, 1)
        options |= {"filter_height": window[0], "filter_width": window[1]}
    else:
        shape = (channels, *window, depth) if name == "Conv2D" else (1, *window, channels := depth)
        learned = [Operand(shape), Operand((channels,))]
        options |= {"dilation_h_factor": dilations[0], "dilation_w_factor": dilations[1]}
    same = Windows(x.shape[1:3], window, strides, "SAME", dilations)
    margins = [(0, 0), *zip(same.before, same.after), (0, 0)]
    s.op(name, s.op("Pad", x, margins) if s.rng.random() < 0.7 else s.op("PadV2", x, margins, 0), *learned, **options)


@_pattern(2, (2, 3, 4), weight=1.5)
def transposes_in_a_row(s: Sketch, x: Tensor) -> None:
    axes = _axes(s, x)
    s.op("Transpose", s.op("Transpose", x, axes), s.rng.choice([_inverse(axes), _axes(s, x)]))


@_pattern(3, (2, 3, 4), weight=2.5)
def transposes_around_elementwise_ops(s: Sketch, x: Tensor) -> None:
    axes = _axes(s, x)
    y = s.op("Transpose", x, axes)
    for _ in range(s.rng.randint(1, min(3, max(s.growth.room - 1, 1)))):
        if (luck := s.rng.random()) < 0.25:
            y = s.either_way(s.one_of("Add", "Mul", "Maximum"), y, s.op("Transpose", Operand(x.shape), axes))
        else:
            y = _affine(s, y) if luck < 0.5 else s.drawn(s.rng.choice([_UNARY, (*_ARITHMETIC, "PRelu")]), y)
    s.op("Transpose", y, _inverse(axes))


@_pattern(3, (2, 3, 4))
def transposes_around_an_op_with_an_axis(s: Sketch, x: Tensor) -> None:
    axes, names = _axes(s, x), ("Concatenation", "Pad", "Softmax", "Mean", "Slice", "Split")
    s.op("Transpose", s.drawn(names, s.op("Transpose", x, axes)), _inverse(axes))


@_pattern(2, weight=2)
def views_in_a_row(s: Sketch, x: Tensor) -> None:
    y = s.drawn((*_VIEWS, "Transpose"), x)
    if s.rng.random() < 0.3:
        s.op("Reshape", s.drawn(_UNARY, y) if s.rng.random() < 0.5 else y, x.shape)
    else:
        s.drawn(_VIEWS, y)


@_pattern(2, weight=0.7)
def one_move_twice(s: Sketch, x: Tensor) -> None:
    names = [s.one_of("Slice", "StridedSlice", "Pad", "Concatenation", "Mean", "Tile", "Neg")]
    s.drawn(names, s.drawn(names, x))


@_pattern(2, weight=0.5)
def halves_joined(s: Sketch, x: Tensor) -> None:
    axis = s.rng.randrange(x.rank)
    first = s.add(form_named(s.growth, "Split", x), x, Instance([given(axis), x], {"num_splits": 2}, 2))
    halves = s.producer(first).outputs
    s.op("Concatenation", *halves[:: s.rng.choice([1, 1, -1])], axis=axis)


def _no_op(s: Sketch, x: Tensor) -> Tensor:
    zeros, ones = [0] * x.rank, [1] * x.rank
    pool = {"filter_height": 1, "filter_width": 1, "stride_h": 1, "stride_w": 1, "padding": "VALID"}
    spellings: dict[str, Callable[[str], Tensor]] = {
        "Add": lambda name: s.either_way(name, x, s.by_channel(x, 0, 0)),
        "Mul": lambda name: s.either_way(name, x, s.by_channel(x, 1, 1)),
        "Sub": lambda name: s.op(name, x, 0),
        "Div": lambda name: s.op(name, x, 1),
        "Pow": lambda name: s.op(name, x, 1),
        "Reshape": lambda name: s.op(name, x, x.shape),
        "BroadcastTo": lambda name: s.op(name, x, x.shape),
        "Transpose": lambda name: s.op(name, x, list(range(x.rank))),
        "Slice": lambda name: s.op(name, x, zeros, [s.rng.choice([size, -1]) for size in x.shape]),
        "StridedSlice": lambda name: s.op(name, x, zeros, x.shape, ones),
        "Pad": lambda name: s.op(name, x, [(0, 0)] * x.rank),
        "Tile": lambda name: s.op(name, x, ones),
        "Split": lambda name: s.op(name, 0, x, num_splits=1),
        "Concatenation": lambda name: s.op(name, x, axis=x.rank - 1),
        "Cast": lambda name: s.add(form_named(s.growth, name, x), x, Instance([x], results=[Operand(type=x.type)])),
        "Quantize": lambda name: _quantized_like(s, x, x),
    }
    spellings |= dict.fromkeys(_POOLS[:2] if x.rank == 4 else (), lambda name: s.op(name, x, **pool))
    return spellings[name := s.one_of(*spellings)](name)


@_pattern(1, weight=2)
def no_op(s: Sketch, x: Tensor) -> None:
    y = _no_op(s, x)
    if s.growth.room:  # one between an input and an output has to stay
        s.growth.add_any(y)


@_pattern(2, weight=2)
def constant_subgraph(s: Sketch, x: Tensor) -> None:
    name = s.one_of("Add", "Mul", "Sub", "Neg", "Exp", "Rsqrt", "Floor", "Tanh", "Transpose", "Reshape")
    shape = s.rng.choice([x.shape, x.shape[-1:]])
    if name in ("Transpose", "Reshape"):
        setting = list(range(len(shape)))[::-1] if name == "Transpose" else shape
        folded = s.op(name, Operand(shape[::-1], constant=True), setting)
    else:
        folded = s.op(name, *(Operand(shape, constant=True) for _ in range(1 + (name in _ARITHMETIC))))
    s.either_way(s.one_of("Add", "Mul", "Sub"), x, folded)


@_pattern(3, weight=2)
def duplicates(s: Sketch, x: Tensor) -> None:
    """With the same constants, or with copies of them."""
    form, instance = s.instance(s.rng.choice([_LAYERS, _ARITHMETIC, _UNARY, (*_POOLS, "Transpose", "Softmax")]), x)
    first = s.add(form, x, instance)
    operator = s.producer(first)
    operands = [_copied(s, t) if t and t.is_constant and s.rng.random() < 0.5 else t for t in operator.inputs]
    twin = Instance(operands, instance.options, [Operand(quant=first.quant)])
    s.op(s.one_of("Add", "Mul"), first, s.add(form, x, twin))


def _copied(s: Sketch, constant: Tensor) -> Operand | Tensor:
    if constant.sparsity or (constant.quant and not constant.quant.scale):
        return constant
    values = s.growth.assembly.values[constant]
    return given(values, constant.type)._replace(quant=constant.quant, scaled=constant.is_quantized)


@_pattern(2, weight=0.7)
def dead_code(s: Sketch, x: Tensor) -> None:
    assembly, dead = s.growth.assembly, s.drawn((*_UNARY, *_LAYERS), x)
    assembly.unused.append(dead)
    s.drawn((*_UNARY, *_ARITHMETIC), x)
    assembly.readable.remove(dead)


def _quantized_like(s: Sketch, x: Tensor, like: Tensor) -> Tensor:
    if not like.is_quantized:
        raise NoFit("it has no scale")
    form = form_named(s.growth, "Quantize", like)
    return s.add(form, x, Instance([x], results=[Operand(type=like.type, quant=like.quant)]))


@_pattern(2, weight=1.5)
def there_and_back(s: Sketch, x: Tensor) -> None:
    if x.is_quantized:
        _quantized_like(s, s.drawn(s.rng.choice([["Dequantize"], ["Dequantize"], ["Quantize"]]), x), x)
    elif s.rng.random() < 0.6:
        s.op("Dequantize", s.drawn(["Quantize"], x))
    else:
        y = s.drawn(["Cast"], x)
        s.add(form_named(s.growth, "Cast", y), y, Instance([y], results=[Operand(type=x.type)]))


@_pattern(1, weight=0.4)
def custom_op_with_a_builtin(s: Sketch, x: Tensor) -> None:
    s.drawn([f"Custom/{name}" for name in ("AddV2", "All", "BatchMatMulV2", "BroadcastTo", "MatMul")], x)


@_pattern(3, weight=2)
def hard_swish(s: Sketch, x: Tensor) -> None:
    if s.growth.room == 3 or s.rng.random() < 0.4:
        gate = s.either_way("Add", x, 3, **{OPTION: "RELU6"})
    else:
        gate = s.op("ReLU6", s.either_way("Add", x, 3))
    _product(s, x, gate, s.rng.choice([1 / 6, 1 / 6, 0.16667]))


@_pattern(5, weight=2, needs_floats=True)
def gelu_by_erf(s: Sketch, x: Tensor) -> None:
    _product(s, x, s.either_way("Add", s.op("Custom/Erf", _times(s, x, math.sqrt(0.5))), 1), 0.5)


@_pattern(8, weight=5, needs_floats=True)
def gelu_by_tanh(s: Sketch, x: Tensor) -> None:
    cube = s.op("Pow", x, 3) if s.rng.random() < 0.6 else s.either_way("Mul", s.op("Square", x), x)
    inner = _times(s, s.either_way("Add", x, _times(s, cube, 0.044715)), math.sqrt(2 / math.pi))
    _product(s, x, s.either_way("Add", s.op("Tanh", inner), 1), 0.5)


@_pattern(2, needs_floats=True)
def leaky_relu(s: Sketch, x: Tensor) -> None:
    s.either_way("Maximum", x, s.either_way("Mul", x, s.by_channel(x, 0.01, 0.9)))


@_pattern(4, weight=3, needs_floats=True)
def prelu(s: Sketch, x: Tensor) -> None:
    alpha, positive = s.by_channel(x, -1, 2), s.op("ReLU", x)
    if (luck := s.rng.random()) < 0.4:
        s.either_way("Add", positive, s.either_way("Mul", s.either_way("Minimum", x, 0), alpha))
    elif luck < 0.7:
        s.op("Sub", positive, s.either_way("Mul", s.op("ReLU", s.op("Neg", x)), alpha))
    else:
        s.either_way("Add", positive, _times(s, s.op("Mul", s.op("Sub", x, s.op("Abs", x)), alpha), 0.5))


@_pattern(2, weight=0.5)
def swish(s: Sketch, x: Tensor) -> None:
    s.either_way("Mul", x, s.op("Logistic", x))


@_pattern(2, weight=0.7, needs_floats=True)
def rsqrt(s: Sketch, x: Tensor) -> None:
    is_positive = s.growth.assembly.values[x].min() > 0
    root = s.op("Sqrt", x if is_positive else Operand(x.shape, constant=False, domain=Domain(0.1, 9)))
    s.op("Div", 1 if s.rng.random() < 0.7 else x, root)


@_pattern(2, weight=0.7)
def squared_difference(s: Sketch, x: Tensor) -> None:
    _squared(s, s.drawn(["Sub"], x))


def _squared(s: Sketch, x: Tensor) -> Tensor:
    name = s.one_of("Square", "Mul", "Pow")
    return s.op(name, x) if name == "Square" else s.op(name, x, x if name == "Mul" else 2)


@_pattern(5, (2, 3, 4), weight=0.5, needs_floats=True)
def l2_normalize(s: Sketch, x: Tensor) -> None:
    squares = s.op("Sum", _squared(s, x), [-1], keep_dims=True)
    s.either_way("Mul", x, s.op("Rsqrt", s.op("Maximum", squares, 1e-6)))


@_pattern(7, (2, 3, 4), weight=2, needs_floats=True)
def instance_or_layer_norm(s: Sketch, x: Tensor) -> None:
    axes = [1, 2] if x.rank == 4 else [-1]
    mean = s.op("Mean", x, axes, keep_dims=True)
    variance = s.op("Mean", s.op("SquaredDifference", x, mean), axes, keep_dims=True)
    s.either_way("Mul", s.op("Sub", x, mean), s.op("Rsqrt", s.op("Add", variance, 1e-3)))


@_pattern(5, (2, 3, 4), weight=0.5, needs_floats=True)
def softmax(s: Sketch, x: Tensor) -> None:
    powers = s.op("Exp", s.op("Sub", x, s.op("ReduceMax", x, [-1], keep_dims=True)))
    s.op("Div", powers, s.op("Sum", powers, [-1], keep_dims=True))


@_pattern(2, (2, 3, 4), weight=0.5)
def transposed_factor(s: Sketch, x: Tensor) -> None:
    s.drawn(["BatchMatMul"], s.op("Transpose", x, [*range(x.rank - 2), x.rank - 1, x.rank - 2]))


@_pattern(3, (4,), weight=0.7)
def dilation_by_batches(s: Sketch, x: Tensor) -> None:
    margins = [(2, 2 + size % 2) for size in x.shape[1:3]]
    learned = Operand((1, 3, 3, x.shape[3])), Operand(x.shape[3:])
    y = s.op("DepthwiseConv2D", s.op("SpaceToBatchND", x, [2, 2], margins), *learned, padding="VALID")
    s.op("BatchToSpaceND", y, [2, 2], [(0, size % 2) for size in x.shape[1:3]])
