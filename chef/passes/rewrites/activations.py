"""Fusing clamps, and for chef's own runtime Tanh and HardSwish, into the operator before them."""

import math

import numpy as np

from chef.arithmetics.common import fused_activation
from chef.arithmetics.common.fused_activation import CLAMPS, OPTION
from chef.model import Operator, Tensor
from chef.model.types import FLOAT16, FLOAT32, INT8, INT16, UINT8
from chef.ops.registry import chef_of
from chef.passes.engine.transform import Declined, NodeTransform, label, operands, require_same_encoding, result_of
from chef.passes.rewrites.shapes import rearranges
from chef.schemas import tflite

Bounds = tuple[float, float]  # as stored values

_LONGEST_CHAIN = 4
_FINEST_SCALE = 6 / 2**30  # LiteRT refuses a fused bound that overflows int32


class ClampTransform(NodeTransform):
    def chain(self, node: Operator) -> tuple[Tensor, list[tuple[Operator, Bounds]]]:
        """The clamps that end in `node` and that nothing else needs, first to last, and the tensor that they hold."""
        if (clamp := self._as_clamp(node)) is None:
            raise Declined("")
        x, chain = clamp[0], [(node, clamp[1])]
        while len(chain) < _LONGEST_CHAIN and self.is_private(x):
            if not (earlier := self.producer(x)) or not (clamp := self._as_clamp(earlier)):
                break
            x = clamp[0]
            chain.insert(0, (earlier, clamp[1]))
        return x, chain

    def require_same_nan(self, chain: list[tuple[Operator, Bounds]]) -> None:
        """Maximum and Minimum make a bound of a NaN that an activation passes on."""
        if any(not chef_of(clamp).clamps for clamp, _ in chain):
            self.require_verification(chain[-1][0])

    def _as_clamp(self, node: Operator) -> tuple[Tensor, Bounds] | None:
        if not (interval := chef_of(node).interval) and node.code not in ("MAXIMUM", "MINIMUM"):
            return None
        result = result_of(node)
        is_quantized = result.type in (INT8, UINT8, INT16) and result.scale > _FINEST_SCALE
        if not is_quantized and result.type not in (FLOAT32, FLOAT16):
            return None
        if interval:
            return operands(node)[0], _stored(interval, result)
        for x, limit in operands(node), operands(node)[::-1]:
            values = self.values(limit)
            if values is not None and values.size and (values == values.flat[0]).all():
                self.require_no_growth(limit, x)
                lowest, highest = _stored((-math.inf, math.inf), result)
                bound = float(values.flat[0])
                return x, (bound, highest) if node.code == "MAXIMUM" else (lowest, bound)
        return None


def _stored(bounds: Bounds, tensor: Tensor) -> Bounds:
    return fused_activation.stored_bounds(*bounds, tensor) if tensor.is_quantized else bounds


def _spelt(x: Tensor, chain: list[tuple[Operator, Bounds]], applied: str, choices: dict[str, Bounds]) -> str:
    """The choice that does to `x` what the activation `applied` and then the clamps do."""
    bounds = np.array(_stored(fused_activation.real_bounds(applied), x))
    for clamp, (low, high) in chain:
        require_same_encoding(x, result_of(clamp))
        bounds = bounds.clip(low, high)
    # Where a narrow range makes several equal, keep the name that the model used.
    for name in sorted(choices, key=lambda name: name != chain[-1][0].code):
        if _stored(choices[name], x) == tuple(bounds):
            return name
    low, high = (bounds - x.zero_point) * x.scale if x.is_quantized else bounds
    raise Declined(f"no activation holds values between {low:g} and {high:g}")


class FuseActivation(ClampTransform):
    """relu(f(x)) -> f(x, activation=RELU), and likewise for ReLU6, ReLUN1To1, and Minimum and Maximum."""

    def transform(self, node: Operator) -> bool:
        if chef_of(node).runs_as_epilogue:
            return self._as_epilogue(node)
        clamped, chain = self.chain(node)
        *moved, x = self._way_back(clamped)  # a clamp does the same before such moves as after
        op = self.producer(x)
        if op and not chef_of(op).fuses_activation and OPTION in self.study.shapes.node(op).options:
            return self.decline(f"stock kernels refuse or ignore an activation on {label(op)}")
        receiver = self._receiver(x)
        movers = [self.sole_producer(tensor) for tensor in moved]
        for tensor in moved:
            require_same_encoding(x, tensor)
        if receiver.activation not in ("NONE", *CLAMPS):
            return self.decline(f"{label(receiver)} already applies {receiver.activation}")
        if self.study.shapes.node(receiver).input(chef_of(receiver).lead).type != x.type:
            return self.decline(f"{label(receiver)} changes the type, and its kernel clamps otherwise")
        if not all(tensor.size for tensor in operands(receiver)):
            return self.decline(f"{label(receiver)} has an empty operand")
        activation = _spelt(x, chain, receiver.activation, CLAMPS)
        self.require_same_nan(chain)
        self.graph.edit(receiver, **{OPTION: activation})
        for tensor in (operands(mover)[0] for mover in movers):
            if not tensor.name.endswith(".clamped"):  # so that no comparison by name takes it for what it was
                tensor.name = self.graph.fresh_name(f"{tensor.name}.clamped")
        last = movers[0] if movers else receiver
        for clamp, _ in chain:
            self.graph.remove(clamp)
            self.graph.remember(receiver, [receiver, clamp])
        last.outputs = list(node.outputs)
        self.graph.edit(last)
        return True

    def _way_back(self, tensor: Tensor) -> list[Tensor]:
        """The tensor, and those from which it was only transposed or reshaped, last to first."""
        way = [tensor]
        while len(way) < _LONGEST_CHAIN and (mover := self.producer(way[-1])) and rearranges(mover):
            way.append(operands(mover)[0])
        return way

    def _receiver(self, tensor: Tensor | None) -> Operator:
        if not (producer := self.producer(tensor)) or not chef_of(producer).fuses_activation:
            raise Declined("")
        return self.sole_producer(tensor)

    def _as_epilogue(self, node: Operator) -> bool:
        receiver = self._receiver(node.inputs[0])
        if self.target != "numpy":
            has_option = node.code in tflite.ENUMS["ActivationFunctionType"]
            lack = f"ignore a fused {node.code}" if has_option else f"have no fused {chef_of(node).name}"
            return self.decline(f'stock kernels {lack}; only the target "numpy" fuses it')
        receiver.epilogue = node
        return self.fuse(receiver, node)


class MergeClamps(ClampTransform):
    """Makes one ReLU, ReLU6 or ReLUN1To1 of several float clamps, such as Maximum and then Minimum."""

    def transform(self, node: Operator) -> bool:
        x, chain = self.chain(node)
        if len(chain) < 2 or x.type != FLOAT32:
            return False
        code = _spelt(x, chain, "NONE", CLAMPS)
        self.require_same_nan(chain)
        return self.replace(node, code, [x], [clamp for clamp, _ in chain[:-1]])
