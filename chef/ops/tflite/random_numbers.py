"""Ops that draw random values."""

from collections.abc import Callable
from itertools import count

import numpy as np

from chef import limits
from chef.errors import Invalid, Unsupported
from chef.model import Tensor
from chef.model.types import FLOAT16, FLOAT32, INT32, INT64, Array, Shape, TensorType
from chef.numerics.counter_random import normal_float32, philox, uniform_float32, uniform_float64
from chef.numerics.draws import Draws
from chef.ops.base import Kernel, Node, OpChef
from chef.ops.common.checks import require_rank, sizes
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.registry import register
from chef.ops.roles import Domain, setting


def _seeds(op: Node) -> list[int]:
    """The op's own, cut to 32 bits as in LiteRT. Where both are 0 and LiteRT takes any, those of the runtime's seed."""
    seeds = np.array([op.options["seed"], op.options["seed2"]], np.int64).astype(np.int32)
    if seeds.any():
        return seeds.tolist()
    # By the name of the result, so that an op keeps its values when others are added or removed.
    name = op.output().name
    namesakes = op.machine.resources.setdefault(("namesakes", name), count())
    return Draws(op.machine.seed, f"random {next(namesakes)} {name}").words(2).tolist()


def _next_words(op: Node, size: int, blocks: int) -> Array:
    """`size` words of the operator's stream, which then moves on by `blocks` of four."""
    resources, key = op.machine.resources, ("generator", op.operator)
    seed, seed2, counter = resources.get(key) or (*_seeds(op), 0)
    resources[key] = seed, seed2, counter + blocks
    return philox(seed, counter, seed2, size)


def _drawn_seeds(draw: Draw) -> dict[str, int]:
    """Within the 32 bits that LiteRT reads, and not both 0, which asks for other values each time."""
    seeds = [
        draw.choice((1, draw.integer(2, 999), 2**31 - 1, -7), (1, 5, 1, 1)),
        draw.choice((0, draw.integer(1, 999), -1), (2, 4, 1)),
    ]
    return dict(zip(("seed", "seed2"), draw.permutation(seeds)))


class RandomValues(OpChef):
    table = "RandomOptions"
    operands = (setting("shape"),)
    accepts = ()
    side_effects = True
    from_words: Callable[[Array], Array]
    real_types = (FLOAT32,)
    drawn_precisions = ("float32",)
    frequency = 0.2

    def types(self, op: Node) -> TensorType:
        return op.declared_type() or FLOAT32

    def check(self, op: Node) -> None:
        op.require_type("shape", INT32)
        if op.output().type not in (FLOAT32, FLOAT16):
            raise Unsupported(f"there is no kernel for the result {op.output()}; {self.name} gives float32")

    def shapes(self, op: Node) -> Shape:
        return sizes(op, "shape")

    def domain(self, op: Node, position: int) -> Domain:
        return Domain(1, 4, exactly=np.array(op.output().shape))

    def definition(self, op: Node, shape: Array) -> Array:
        """The words w come from Philox 4x32-10, four for each count. The key is `seed`, the upper half of the counter
        is `seed2`, and both are cut to 32 bits. The count starts at 0, and goes on from run to run.

        If both seeds are 0, stock runtimes take any, and chef takes them from its own seed and the name of the result.
        """
        result = op.output()
        blocks = -(-result.size // 4)
        values = self.from_words(_next_words(op, 4 * blocks, blocks))
        return values[: result.size].reshape(result.shape).astype(result.type.dtype)

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1)

        def add_as_noise(results: list[Tensor]) -> None:
            draw.operator("Add", Instance([draw.tensor(Operand(shape)), *results]))

        operand = given(shape, constant=bool(draw.flowing) or not draw.chance(0.2))
        return Instance([operand], _drawn_seeds(draw), after=add_as_noise if draw.flowing else None)


register(
    RandomValues(
        "RandomUniform",
        from_words=uniform_float32,
        __doc__="""Random values in [0, 1).

        result.flat[i] = (w[i] mod 2^23) / 2^23.

        Upstream: random::GenerateRandomUniformNumbers.
        """,
    )
)
register(
    RandomValues(
        "RandomStandardNormal",
        from_words=normal_float32,
        __doc__="""Random values of mean 0 and deviation 1.

        With u[i] = (w[i] mod 2^23) / 2^23, r = sqrt(-2 * ln(max(u[2k], 1e-7))) and a = f(2 * pi * u[2k + 1]):
        result.flat[2k] = r * sin(a), and result.flat[2k + 1] = r * cos(a). chef computes them in float64.

        Upstream: random::GenerateRandomStandardNormalNumbers.
        """,
    )
)


@register
class Multinomial(OpChef):
    """Draws classes for each row of logits, each as often as its softmax says."""

    table = "RandomOptions"
    operands = ("logits", setting("num_samples"))
    side_effects = True
    drawn_precisions = ("float32",)
    frequency = 0.2

    def types(self, op: Node) -> TensorType:
        return op.declared_type() or INT64

    def check(self, op: Node) -> None:
        super().check(op)
        op.require_type("num_samples", INT32)
        if op.output().type not in (INT32, INT64):
            raise Invalid(f"its result {op.output()} must be int32 or int64")

    def shapes(self, op: Node) -> Shape:
        rows, classes = require_rank(op, "logits", 2)
        require_rank(op, "num_samples", 0)
        if not classes:
            raise Invalid(f"{op.input('logits')} has no class", operand="logits")
        return rows, *sizes(op, "num_samples", 1)

    def domain(self, op: Node, position: int) -> Domain | None:
        return Domain(1, 8, exactly=np.array(op.output().shape[1:])) if position == 1 else None

    def definition(self, op: Node, logits: Array, num_samples: Array) -> Array:
        """In float64, total[b, c] = sum over k <= c of exp(logits[b, k] - the largest of row b). Only finite logits
        count. result[b, i] is the first c for which total[b, c] > u[b, i] * total[b, last].

        u lies in [0, 1), and has the low 52 bits of each pair of words of the stream that RandomUniform describes. A
        run moves the count on by 512 * rows * num_samples, with num_samples rounded up to a multiple of 4.

        Upstream: random::GenerateMultinomialNumbers.
        """
        rows, samples = shape = op.output().shape
        finite = np.where(np.isfinite(logits), logits.astype(np.float64), -np.inf)
        largest = finite.max(axis=1, keepdims=True, initial=float(np.finfo(np.float32).min))
        totals = np.exp(finite - largest).cumsum(axis=1)
        words = _next_words(op, 2 * rows * samples, 512 * rows * -(-samples // 4) * 4)
        targets = uniform_float64(words).reshape(shape) * totals[:, -1:]
        return _first_above(totals, targets).astype(op.output().type.dtype)

    def prepare(self, op: Node) -> Kernel:
        limits.check_tensor_bytes(8 * op.output().size, f"the random numbers for {op.output()}")
        return super().prepare(op)

    def draw(self, draw: Draw) -> Instance:
        """The logits are close, so that several classes occur. Around 100, their exponentials overflow float32."""
        shape, centre = draw.input_shape(2, 2), draw.choice((0, 100, -100), (4, 1, 1))
        logits = Operand(shape, domain=None if draw.flowing else Domain(centre - 2, centre + 2))
        samples = given(draw.size(3, 33), constant=not draw.chance(0.2))
        return Instance([logits, samples], _drawn_seeds(draw), [Operand(type=draw.choice((INT64, INT32)))])


def _first_above(ascending: Array, targets: Array) -> Array:
    """Row by row. Complex numbers sort by their real part first, so one search serves every row."""
    row = np.arange(len(ascending))[:, None]
    return np.searchsorted((row + 1j * ascending).ravel(), row + 1j * targets, "right") - row * ascending.shape[1]
