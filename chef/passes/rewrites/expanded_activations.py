"""Recognizing PRelu, Gelu and HardSwish by what a few small operators compute, in whatever order they do it."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from chef.model import Operator, Tensor
from chef.model.types import FLOAT32, Array
from chef.passes.engine.transform import Declined, NodeTransform, label, operands, result_of

_LARGEST_TREE = 10
# Lets 0.16667 pass for a sixth, as in MobileNetV3, and not 0.1667.
_CLOSE = 2.5e-5


class Tree(NamedTuple):
    operators: list[Operator]  # each after those that it uses
    leaves: set[Tensor]
    constants: list[Tensor]


class TreeTransform(NodeTransform):
    def tree(self, root: Operator, codes: Collection[str], leaf: Tensor | None = None) -> Tree | None:
        """The root, and the float32 operators of those codes that serve it alone."""
        tree = Tree([root], set(), [])
        for operator in tree.operators:
            if len(tree.operators) > _LARGEST_TREE or any(tensor.type != FLOAT32 for tensor in operator.tensors()):
                return None
            for tensor in operands(operator):
                if self.graph.is_constant(tensor) and not tensor.sparsity and tensor.size:
                    tree.constants.append(tensor)
                elif tensor is not leaf and self.is_private(tensor) and (producer := self.producer(tensor, *codes)):
                    tree.operators.append(producer)
                else:
                    tree.leaves.add(tensor)
        tree.operators.reverse()
        return tree


Slopes = tuple[Array, Array]  # of a line through the origin: where x is positive, and where it is negative
_ZERO: Slopes = (np.zeros(()), np.zeros(()))


def _maximum(a: Slopes, b: Slopes) -> Slopes:
    return np.maximum(a[0], b[0]), np.minimum(a[1], b[1])


def _negated(a: Slopes) -> Slopes:
    return -a[0], -a[1]


_ON_SLOPES: dict[str, Callable[..., Slopes]] = {
    "ADD": lambda a, b: (a[0] + b[0], a[1] + b[1]),
    "SUB": lambda a, b: (a[0] - b[0], a[1] - b[1]),
    "NEG": _negated,
    "ABS": lambda a: _maximum(a, _negated(a)),
    "RELU": lambda a: _maximum(a, _ZERO),
    "MAXIMUM": _maximum,
    "MINIMUM": lambda a, b: _negated(_maximum(_negated(a), _negated(b))),
}


class FusePrelu(TreeTransform):
    """Makes a PRelu of relu(x) - alpha * relu(-x), relu(x) + alpha * (x - |x|) / 2, max(x, alpha * x) and the like."""

    matches = ("ADD", "SUB", "MAXIMUM")

    def transform(self, node: Operator) -> bool:
        if any(map(self.graph.is_constant, operands(node))):
            return False
        tree = self.tree(node, (*_ON_SLOPES, "MUL", "DIV"))
        if tree is None or len(tree.leaves) != 1 or len(tree.operators) < 2:
            return False
        [x] = tree.leaves
        if not any(
            op.code in ("ABS", "RELU", "MAXIMUM", "MINIMUM") or op.activation == "RELU" for op in tree.operators
        ):
            return False
        for constant in tree.constants:
            self.require_no_growth(constant, x)
        slopes = {x: (np.ones(()), np.ones(()))}
        for operator in tree.operators:
            slopes[result_of(operator)] = self._slopes(operator, slopes)
        positive, alpha = slopes[result_of(node)]
        if not (np.abs(positive - 1) < 1e-6).all() or not np.isfinite(alpha.astype(np.float32)).all():
            return self.decline("it changes positive values too, or its slope is not finite")
        if (sizes := self.sizes(x)) is None or not 1 <= len(sizes) <= 4:
            return self.decline("stock kernels for PRelu take ranks 1 to 4")
        self.require_tolerance(node)
        constant = self.graph.constant(f"{result_of(node).name}.alpha", np.atleast_1d(alpha), FLOAT32)
        return self.replace(node, "PRELU", [x, constant], tree.operators[:-1])

    def _slopes(self, node: Operator, known: dict[Tensor, Slopes]) -> Slopes:
        inputs = operands(node)
        constants = [tensor.values().astype(np.float64) for tensor in inputs if tensor not in known]
        if node.activation not in ("NONE", "RELU"):
            raise Declined("")
        if node.code in _ON_SLOPES and not any(values.any() for values in constants):
            slopes = _ON_SLOPES[node.code](*(known.get(tensor, _ZERO) for tensor in inputs))
        elif len(constants) == 1 and (node.code == "MUL" or (node.code == "DIV" and inputs[0] in known)):
            factor = constants[0] if node.code == "MUL" else 1 / constants[0]
            positive, negative = known.get(inputs[0]) or known[inputs[1]]
            slopes = positive * factor, negative * factor
        else:
            raise Declined("")
        return _maximum(slopes, _ZERO) if node.activation == "RELU" else slopes


# By the powers of x and of a gate's result: the coefficients.
Polynomial = dict[tuple[int, int], float]
_POLYNOMIAL_OPS = ("ADD", "SUB", "MUL", "DIV", "NEG", "SQUARE", "POW")


def _sum(a: Polynomial, b: Polynomial, sign: int) -> Polynomial:
    return {powers: a.get(powers, 0) + sign * b.get(powers, 0) for powers in a | b}


def _product(a: Polynomial, b: Polynomial) -> Polynomial:
    product: Polynomial = defaultdict(float)
    for (i, j), first in a.items():
        for (k, m), second in b.items():
            product[i + k, j + m] += first * second
    return product


def _apply(code: str, a: Polynomial, b: Polynomial) -> Polynomial | None:
    number = b[0, 0] if b.keys() == {(0, 0)} else None
    if code in ("ADD", "SUB"):
        return _sum(a, b, 1 if code == "ADD" else -1)
    if code == "NEG":
        return _sum({}, a, -1)
    if code == "MUL":
        return _product(a, b)
    if code == "DIV":
        return _product(a, {(0, 0): 1 / number}) if number else None
    if code == "SQUARE" or number == 2:
        return _product(a, a)
    return _product(a, _product(a, a)) if number == 3 else None


def _evaluate(tree: Tree, variables: dict[Tensor, Polynomial]) -> Polynomial | None:
    """What the root computes, before its own activation."""
    if not tree.leaves <= variables.keys() or any(op.activation != "NONE" for op in tree.operators[:-1]):
        return None
    known = dict(variables)
    for constant in tree.constants:
        values = constant.values()
        if (values != values.flat[0]).any():
            return None
        known[constant] = {(0, 0): float(values.flat[0])}
    polynomial = None
    for operator in tree.operators:
        inputs = [known[tensor] for tensor in operands(operator)]
        polynomial = _apply(operator.code, inputs[0], inputs[-1])
        if polynomial is None or max(map(sum, polynomial)) > 3:
            return None
        known[result_of(operator)] = polynomial
    return polynomial


def _is_close(actual: Polynomial | None, wanted: Polynomial) -> bool:
    return actual is not None and all(
        math.isclose(actual.get(powers, 0), wanted.get(powers, 0), rel_tol=_CLOSE) for powers in actual | wanted
    )


class GatedTransform(TreeTransform):
    """For functions of the form outer(x, gate(inner(x))), where inner and outer are polynomials."""

    def replace_gated(self, gate: Operator, inner: Polynomial, outer: Polynomial, code: str, **options: bool) -> bool:
        is_fused = gate.code in _POLYNOMIAL_OPS  # the gate is its activation
        argument = gate if is_fused else self.producer(gate.inputs[0], *_POLYNOMIAL_OPS)
        before = argument and self.tree(argument, _POLYNOMIAL_OPS)
        if not argument or not before or len(before.leaves) != 1 or not (is_fused or argument.activation == "NONE"):
            return False
        [x] = before.leaves
        if not _is_close(_evaluate(before, {x: {(1, 0): 1}}), inner):
            return False
        if not is_fused:
            self.sole_producer(gate.inputs[0])
        root = gate
        for _ in range(_LARGEST_TREE):
            result = result_of(root)
            if not self.is_private(result):
                return self.decline(f'the operators up to "{result.name}", which others need, do not spell {code}')
            [(root, _)] = self.graph.uses(result)
            if root.code not in _POLYNOMIAL_OPS or not self.study.is_pure(root):
                break
            after = self.tree(root, _POLYNOMIAL_OPS, result_of(gate))
            if after and _is_close(_evaluate(after, {x: {(1, 0): 1}, result_of(gate): {(0, 1): 1}}), outer):
                if root.activation != "NONE":
                    return self.decline(f"{label(root)} also applies {root.activation}")
                for constant in before.constants + after.constants:
                    self.require_no_growth(constant, x)
                self.require_tolerance(root)
                parts = [*dict.fromkeys([*before.operators, gate]), *after.operators[:-1]]
                self.replace(root, code, [x], parts, **options)
                for part in parts:
                    self.graph.remove(part)
                return True
        return self.decline(f"the operators after it do not spell {code}")


class FuseGelu(GatedTransform):
    """Makes a Gelu of x * (1 + erf(x / sqrt 2)) / 2, and of its approximation by Tanh."""

    matches = ("Erf", "FlexErf", "TANH")

    def transform(self, node: Operator) -> bool:
        if len(operands(node)) != 1 or [t and t.type for t in (*node.inputs, *node.outputs)] != [FLOAT32, FLOAT32]:
            return False
        slope, approximate = math.sqrt(2 / math.pi), node.code == "TANH"
        inner = {(1, 0): slope, (3, 0): slope * 0.044715} if approximate else {(1, 0): math.sqrt(0.5)}
        return self.replace_gated(node, inner, {(1, 0): 0.5, (1, 1): 0.5}, "GELU", approximate=approximate)


class FuseHardSwish(GatedTransform):
    """Makes a HardSwish of x * relu6(x + 3) / 6."""

    matches = ("RELU6", "ADD")

    def transform(self, node: Operator) -> bool:
        if "RELU6" not in (node.code, node.activation):
            return False
        return self.replace_gated(node, {(1, 0): 1, (0, 0): 3}, {(1, 1): 1 / 6}, "HARD_SWISH")
