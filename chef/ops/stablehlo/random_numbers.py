"""StableHLO's generator, whose state is an operand."""

import numpy as np

from chef.errors import Invalid, Unsupported
from chef.model.types import FLOAT32, INT32, INT64, UINT32, UINT64, Array, Shape, TensorType
from chef.numerics import counter_random
from chef.ops.base import Node, OpChef
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.registry import register
from chef.ops.roles import setting


@register
class StablehloRngBitGenerator(OpChef):
    """Random bits, in the declared shape of `output`, and the state to draw the next ones from."""

    operands = (setting("state", UINT64),)
    results = ("next_state", "output")
    accepts = ()
    real_types = (FLOAT32,)
    drawn_precisions = ("uint64",)
    frequency = 0.2

    def types(self, op: Node) -> list[TensorType]:
        return [UINT64, op.declared_type(1) or UINT32]

    def check(self, op: Node) -> None:
        op.require_type("state", UINT64)
        if op.output(1).type not in (INT32, INT64, UINT32, UINT64):
            raise Unsupported(f"there is no kernel for the result {op.output(1)}; it gives integers of 32 or 64 bits")
        if op.options["algorithm"] not in ("DEFAULT", "PHILOX", "THREEFRY"):
            raise Invalid(f"there is no algorithm {op.options['algorithm']}", option="algorithm")

    def shapes(self, op: Node) -> list[Shape]:
        state, sizes = op.input("state"), [2] if op.options["algorithm"] == "THREEFRY" else [2, 3]
        if state.rank != 1 or state.size not in sizes:
            raise Invalid(f"{state} must be a vector of {' or '.join(map(str, sizes))}", operand="state")
        if min(op.output(1).shape, default=0) < 0:
            raise Invalid(f"its result {op.output(1)} must declare every size")
        return [state.shape, op.output(1).shape]

    def definition(self, op: Node, state: Array) -> list[Array]:
        """The key is state[0]. The output has the 32-bit words for the counts state[1], state[1] + 1, and so on. A
        64-bit value has two words, the low one first. In next_state, the count has moved on by those that were used.

        THREEFRY is Threefry 2x32-20, with two words for each count. PHILOX and DEFAULT are Philox 4x32-10, with four;
        the upper half of its counter is state[2], or the key if the state has two values.

        Upstream: stablehlo_rng_bit_generator::Eval, and `rng_bit_generator` in the StableHLO specification.
        """
        (key, counter, *rest), result = state.tolist(), op.output(1)
        size = result.size * result.type.bits // 32
        if op.options["algorithm"] == "THREEFRY":
            words, blocks = counter_random.threefry(key, counter, size), -(-size // 2)
        else:
            words, blocks = counter_random.philox(key, counter, rest[0] if rest else key, size), -(-size // 4)
        next_state = np.array([key, (counter + blocks) % 2**64, *rest], np.uint64)
        return [next_state, words.view(result.type.dtype).reshape(result.shape)]

    def draw(self, draw: Draw) -> Instance:
        """The counter may be about to carry into its upper half."""
        algorithm = draw.option("algorithm", ("DEFAULT", "PHILOX", "THREEFRY"))
        length = 2 if algorithm == "THREEFRY" else draw.integer(2, 3)
        state = draw.array((length,), 0, 2**62).astype(np.uint64) * np.uint64(3)
        state[1] = draw.choice((0, state[1], 2**32 - 2))
        result = Operand(draw.shape(0, 4), draw.choice((UINT32, UINT64, INT32, INT64)))
        return Instance([given(state, constant=draw.chance(0.2))], {"algorithm": algorithm}, [Operand(), result])
