"""Removing operators that nothing needs, that do nothing, or that repeat another."""

import hashlib
from collections.abc import Hashable

from chef import files
from chef.analysis.rules import bind
from chef.arithmetics.common.fused_activation import CLAMPS
from chef.model import Buffer, Operator, Tensor
from chef.model.types import FLOAT32
from chef.ops.registry import chef_of
from chef.passes.engine.rewriter import live_operators
from chef.passes.engine.transform import NodeTransform, label, operands, require_same_encoding, result_of


class RemoveDeadCode(NodeTransform):
    """Removes the operators that no output depends on and that have no side effects."""

    def begin(self) -> None:
        live = set(live_operators(self.study))
        for operator in self.graph.ordered():
            if operator not in live:
                self.graph.remove(operator)

    def transform(self, node: Operator) -> bool:
        return False  # the engine offers only live operators


# By code: the neutral constant, and the positions at which it is neutral.
_NEUTRAL = {"ADD": (0, (1, 0)), "SUB": (0, (1,)), "MUL": (1, (1, 0)), "DIV": (1, (1,))}


class RemoveNoOps(NodeTransform):
    """Removes x + 0, x * 1, and the casts, reshapes, slices, pads, pools and the like whose result is their input."""

    def transform(self, node: Operator) -> bool:
        if not self.study.is_pure(node) or (source := self._source(node)) is None:
            return False
        require_same_encoding(source, result_of(node))
        if chef_of(node).fuses_activation:
            self.require_verification(node)  # their kernels make infinities finite, and -0 + 0 is 0
        if node.activation == "NONE":
            return self.bypass(node, source)
        if node.activation in CLAMPS and source.type == FLOAT32:
            return self.replace(node, node.activation, [source])
        return self.decline(f"it also applies {node.activation}")

    def _source(self, node: Operator) -> Tensor | None:
        """The operand whose values the node passes on."""
        if node.code in _NEUTRAL:
            return self._beside_neutral(node)
        op = bind(node, self.graph.model)
        return op.input(op.chef.lead) if op.chef.is_identity(op, self) else None

    def _beside_neutral(self, node: Operator) -> Tensor | None:
        neutral, positions = _NEUTRAL[node.code]
        both = operands(node)
        if any(tensor.is_quantized for tensor in node.tensors()):
            return None  # it rescales, and so rounds
        for position in positions:
            if (values := self.values(both[position])) is not None and (values == neutral).all():
                self.require_no_growth(both[position], both[1 - position])
                return both[1 - position]
        return None


class MergeDuplicates(NodeTransform):
    """Makes one of two operators with the same type, options and operands. Constants count by their values."""

    waits = True  # each twin may be able to fuse with its own consumer

    def begin(self) -> None:
        self._seen: dict[Hashable, Operator] = {}
        self._digests: dict[Buffer, bytes] = {}

    def transform(self, node: Operator) -> bool:
        computed = [tensor for tensor in operands(node) if not self.graph.is_constant(tensor)]
        if not self.study.is_pure(node) or any(len(self.graph.uses(tensor)) == 1 for tensor in computed):
            return False
        key = self._key(node)
        twin = self._seen.get(key)
        # Another pass may have changed the twin since it was seen.
        if twin is None or twin is node or twin not in self.graph or self._key(twin) != key:
            self._seen[key] = node
            return False
        if not self.bypass(node, *filter(None, twin.outputs)):
            return self.decline(f"it repeats {label(twin)}, and both give graph outputs")
        # With one consumer fewer, the operands of the twin may now fuse with it.
        self.graph.edit(twin)
        return True

    def _key(self, node: Operator) -> Hashable:
        # By repr, 0.0 and -0.0 differ, and NaN equals itself.
        options = repr(sorted(self.study.shapes.node(node).options.items()))
        results = tuple((t.type, t.shape, t.quant) for t in node.outputs if t)
        return node.code, options, tuple(map(self._identity, node.inputs)), results

    def _identity(self, tensor: Tensor | None) -> Hashable:
        if tensor is None or tensor.buffer is None or tensor.sparsity or not self.graph.is_constant(tensor):
            return tensor
        if tensor.buffer not in self._digests:
            digest = hashlib.sha256()
            for chunk in files.stream([tensor.buffer.data]):
                digest.update(chunk)
            self._digests[tensor.buffer] = digest.digest()
        return tensor.type, tensor.shape, tensor.quant, self._digests[tensor.buffer]
