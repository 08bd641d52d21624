"""LiteRT runs none of these ops, so each is held against builtins that compute the same, on drawn cases."""

from functools import partial

import numpy as np
import pytest

import chef
from chef.fuzzing.generating.cases import Generator
from chef.fuzzing.generating.forms import Menu
from chef.fuzzing.generating.plans import Plan
from tests.oracle import assert_same, constant, litert, tensor
from tests.runtime.graphs import simple

CASES = 4
RELATIONS = {"EQ": "Equal", "NE": "NotEqual", "GE": "GreaterEqual", "GT": "Greater", "LE": "LessEqual", "LT": "Less"}
ints = partial(constant, "int32")


def builtin(name):
    return lambda g, y, *operands: getattr(g, name)(*operands, out=y)


def with_sign(g, x, magnitude, y):
    return g.Mul(g.Sign(x), magnitude, out=y)


def compare(g, y, lhs, rhs, comparison_direction, compare_type):
    return getattr(g, RELATIONS[comparison_direction[-2:]])(lhs, rhs, out=y)


def broadcast_in_dim(g, y, x, broadcast_dimensions):
    sizes = dict(zip(broadcast_dimensions, x.shape))
    ordered = g.Transpose(x, ints(np.argsort(broadcast_dimensions))) if x.rank else x
    ranked = g.Reshape(ordered, new_shape=tuple(sizes.get(dim, 1) for dim in range(y.rank)) or (0,))
    return g.Mul(ranked, constant(str(y.type), np.ones(y.shape)), out=y)


def dynamic_slice(g, y, x, *starts, slice_sizes):
    held = g.Minimum(g.Maximum(packed(g, starts), ints(0)), ints(np.subtract(x.shape, slice_sizes)))
    return g.Slice(x, held, ints(slice_sizes), out=y)


def packed(g, starts):
    return g.Pack(*(g.Cast(start, out="int32") for start in starts), values_count=len(starts))


def iota(g, y, iota_dimension):
    kind, size = str(y.type), y.shape[iota_dimension]
    counts = g.Range(*(constant(kind, bound) for bound in (0, size, 1)), out=tensor(kind, [size]))
    return broadcast_in_dim(g, y, counts, (iota_dimension,))


EQUIVALENTS = {
    **{name: builtin(name) for name in ("Abs", "Floor", "Log", "Logistic", "Rsqrt", "Tanh")},
    "Cosine": builtin("Cos"),
    "Exponential": builtin("Exp"),
    "Negate": builtin("Neg"),
    "Convert": builtin("Cast"),
    "Subtract": builtin("Sub"),
    "Divide": builtin("Div"),
    "Power": builtin("Pow"),
    "Or": builtin("LogicalOr"),
    "Select": builtin("SelectV2"),
    "Cbrt": lambda g, y, x: with_sign(g, x, g.Pow(g.Abs(x), constant("float32", 1 / 3)), y),
    "Remainder": lambda g, y, lhs, rhs: with_sign(g, lhs, g.FloorMod(g.Abs(lhs), g.Abs(rhs)), y),
    "Compare": compare,
    "Clamp": lambda g, y, low, x, high: g.Minimum(g.Maximum(x, low), high, out=y),
    "Reshape": lambda g, y, x: g.Reshape(x, new_shape=y.shape or (0,), out=y),
    "BroadcastInDim": broadcast_in_dim,
    "Transpose": lambda g, y, x, permutation: g.Transpose(x, ints(permutation), out=y),
    "Concatenate": lambda g, y, *parts, dimension: g.Concatenation(*parts, axis=dimension, out=y),
    "Slice": lambda g, y, x, start_indices, limit_indices, strides: g.StridedSlice(
        x, ints(start_indices), ints(limit_indices), ints(strides), out=y
    ),
    "DynamicSlice": dynamic_slice,
    "DynamicUpdateSlice": lambda g, y, x, update, *starts: g.DynamicUpdateSlice(x, update, packed(g, starts), out=y),
    "Iota": iota,
}
FORMS = [(name, "bool" if name == "Or" else "float32") for name in EQUIVALENTS]
FORMS += [(name, "int32") for name in ("Abs", "Negate", "Subtract", "Divide", "Remainder", "Compare", "Clamp", "Iota")]


def suits_litert(model):
    """Its builtins take an empty list for an absent one, and its Cast lacks two types."""
    operator, *others = model.operators()
    fits = all(t.size and t.type not in ("UINT64", "COMPLEX128") for t in operator.tensors())
    return fits and operator.outputs[0].rank and not others


def equivalent(name, model):
    (operator,) = model.operators()
    result, options = operator.outputs[0].like(), operator.options or {}
    return simple(lambda g, *_: EQUIVALENTS[name](g, result, *operator.inputs, **options), *model.subgraphs[0].inputs)


@pytest.mark.parametrize(("name", "precision"), FORMS)
def test_against_builtins(name, precision):
    generator = Generator(Menu([f"Stablehlo{name}"]))
    drawn = (generator.specimen(Plan(seed, f"Stablehlo{name}", precision, 1)) for seed in range(100))
    usable = (case for case in drawn if suits_litert(case.model))
    for _ in range(CASES):
        case = next(usable)
        inputs = list(case.inputs.values())
        assert_same(chef.run(case.model, inputs), litert(equivalent(name, case.model), inputs))
