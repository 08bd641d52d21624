"""Seeded operands for the tests of convolutions and matrix products."""

import math

import numpy as np

from chef.model import Blocks, Quantization
from chef.model.types import TensorType
from chef.ops.registry import chef_of
from tests.oracle import constant, tensor

BLOCK_TYPES = ["int2", "int4", "uint4", "int8", "uint8", "int16"]
BLOCK_ZERO_POINTS = [None, "int8", "int32", "float32"]


def form_of(specimen):
    """The types of the input and the weights of its last operator, such as "int8 int4"."""
    operator = specimen.model.subgraphs[0].operators[-1]
    return f"{operator.inputs[chef_of(operator).lead].type} {operator.inputs[1].type}"


def operands(form, input_shape, weight_shape, axis=0, seed=0, per_channel=True, ties=False):
    """(input, weights, bias, output) for a form such as "int16 int8 int64": the types of the first three.

    Results spread over their range and saturate now and then. With `ties`, every scale is a power of two.
    """
    kind, weight_kind, bias_kind = form.split()
    random = np.random.default_rng(seed)
    channels = weight_shape[axis]

    def scale(usual, size=None):
        exponent = math.log2(usual) + random.uniform(-1, 1, size)
        return np.float32(2 ** (np.round(exponent) if ties else exponent))

    def zero_point():
        low, high = TensorType(kind.upper()).range
        return 0 if kind == "int16" else int(random.choice([low, (low + high) // 2, random.integers(low, high + 1)]))

    real_bias = constant("float32", random.normal(size=channels))
    if weight_kind == "float32":
        return tensor(kind, input_shape), constant(kind, random.normal(size=weight_shape)), real_bias, tensor(kind)
    low, high = TensorType(weight_kind.upper()).range
    scales = scale(1 / (high - low), channels if per_channel and weight_kind != "uint8" else None)
    if kind == "float32":  # without -128, which LiteRT's hybrid kernels get wrong on x86
        values = random.integers(max(low, -127), min(high, 127) + 1, weight_shape)
        return tensor(kind, input_shape), constant(weight_kind, values, scales, 0, axis), real_bias, tensor(kind)
    values = random.integers(low, high + 1, weight_shape)
    weights = constant(weight_kind, values, scales, 121 if weight_kind == "uint8" else 0, axis)
    step = 8 / 2 ** TensorType(kind.upper()).bits
    x = tensor(kind, input_shape, scale(step), zero_point())
    bias = constant(
        bias_kind, random.integers(-2 * high, 2 * high + 1, channels), x.scale * np.array(scales, np.float64)
    )
    return x, weights, bias, tensor(kind, (), scale(step * math.sqrt(values.size / channels) / 2), zero_point())


def in_blocks(kind, shape, sides, seed, zero_points=None, ties=False):
    """Weights with a `block_shape`. Their scales or zero points are now and then the same all along an axis."""
    random = np.random.default_rng(seed)
    low, high = TensorType(kind.upper()).range

    def grid():
        return [-(-size // side) if random.random() < 0.8 else 1 for size, side in zip(shape, sides)]

    exponents = random.uniform(-1, 1, grid()) - math.log2(high - low)
    scales = constant(random.choice(["float32", "float16"]), 2 ** (np.round(exponents) if ties else exponents))
    zeros = zero_points and constant(zero_points, random.integers(-4, 4, grid()) / 2)
    weights = constant(kind, random.integers(low, high + 1, shape))
    weights.quant = Quantization(blocks=Blocks(scales, zeros, block_shape=tuple(sides)))
    return weights


def with_block_parameters(model):
    graph = model.subgraphs[0]
    blocks = next(t.quant.blocks for t in graph.tensors if t.quant and t.quant.blocks)
    graph.tensors += filter(None, blocks[:2])
    return model
