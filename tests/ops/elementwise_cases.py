"""Models of one elementwise op, and inputs that leave out no stored value."""

import warnings

import numpy as np

import chef
from chef.model import Model, Subgraph
from tests.drawn import inputs_of
from tests.oracle import assert_matches, one_op, tensor

BOTH = ("litert", "tflm")
EDGES = np.array([0, -0.0, 0.5, -0.5, 1, -1, 1.5, 2.5, -2.5, 6, 7, 1e-30, 3e38, -3e38, np.inf, -np.inf, np.nan], "f4")


def every(kind):
    limits = np.iinfo(kind)
    return np.arange(limits.min, limits.max + 1).astype(kind)


def pairs(first, second):
    return [grid.ravel() for grid in np.meshgrid(first, second)]


def operand_pairs(kind):
    """All of them for 8 bits; for 16, those of both ends, the smallest values and some between."""
    sample = every(kind) if kind != "int16" else np.r_[-32768:32768:771, -3:4, 32767].astype(kind)
    return pairs(sample, sample)


def model_for(name, inputs, quants=None, result=None, **options):
    """`quants` has a (scale, zero point) for each input and for the result, whose type is the first input's."""
    quants = quants or [()] * (len(inputs) + 1)
    operands = [tensor(x.dtype.name, x.shape, *quant) for x, quant in zip(inputs, quants)]
    return one_op(name, operands, tensor(result or inputs[0].dtype.name, (), *quants[-1]), **options)


def check(name, inputs, quants=None, arithmetics=("litert",), result=None, tolerance=0, **options):
    model = model_for(name, inputs, quants, result, **options)
    for arithmetic in arithmetics:
        assert_matches(model, inputs, arithmetic, tolerance)


def check_drawn(specimen, arithmetics=("litert",), tolerance=0):
    """TFLM refuses an empty result."""
    is_empty = not all(result.size for result in specimen.model.subgraphs[0].outputs)
    for arithmetic in arithmetics:
        if not (is_empty and arithmetic == "tflm"):
            assert_matches(specimen.model, inputs_of(specimen), arithmetic, tolerance)


def run(model, *inputs, arithmetic="litert"):
    (result,) = chef.run(model, list(inputs), arithmetic=arithmetic).values()
    return result


def warnings_of(model, arithmetic="litert"):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        chef.Runtime(model, arithmetic=arithmetic)
    return "\n".join(str(warning.message) for warning in caught)


def between_casts(name, kind, shapes, result=None):
    """Float32 to `kind`, the op, and back: for the types that NumPy cannot hand to LiteRT."""
    fed, narrow = ([tensor(each, shape) for shape in shapes] for each in ("float32", kind))
    inner, last = tensor(result or kind), tensor()
    steps = [one_op("Cast", [x], y) for x, y in zip(fed, narrow)]
    steps += [one_op(name, narrow, inner), one_op("Cast", [inner], last)]
    operators = [step.subgraphs[0].operators[0] for step in steps]
    return Model([Subgraph([*fed, *narrow, inner, last], operators, fed, [last])])
