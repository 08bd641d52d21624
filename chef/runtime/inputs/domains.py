"""The values that a tensor may have, going by the ops that consume it."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from chef import limits
from chef.analysis import rules
from chef.errors import ChefError
from chef.model import Model, Operator, Subgraph, Tensor
from chef.model.types import Array
from chef.numerics import affine
from chef.ops.base import NotKnown
from chef.ops.registry import chef_of
from chef.ops.roles import Domain


class Domains:
    """Found from the last operator to the first, through ops that only move values and into called graphs."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._found: dict[Subgraph, dict[Tensor, Domain]] = {}

    def of(self, graph: Subgraph, depth: int = 0) -> dict[Tensor, Domain]:
        """For the tensors that are no constants and may not have every value."""
        if graph not in self._found and depth < limits.SUBGRAPH_DEPTH:
            found = self._found[graph] = {}
            for operator in reversed(graph.operators):
                for tensor, allowed in self._of_operands(operator, found, depth).items():
                    if allowed:
                        found[tensor] = narrowest([*allowed, found.get(tensor, Domain())])
        return self._found.get(graph, {})

    def _of_operands(self, operator: Operator, found: dict[Tensor, Domain], depth: int) -> dict[Tensor, list[Domain]]:
        chef, allowed = chef_of(operator), defaultdict[Tensor, list[Domain]](list)
        passed_on = [found[t] for t in operator.outputs if t in found] if chef.moves_data or chef.converts else []
        passed_on = [narrowest(passed_on)] if passed_on else []
        with suppress(ChefError):  # preparing reports a broken op
            op = rules.bind(operator, self._model)
            rules.check_counts(op)
            for position, tensor in enumerate(operator.inputs):
                if tensor is None or tensor.is_constant:
                    continue
                with suppress(NotKnown, ChefError), np.errstate(all="ignore"):
                    allowed[tensor] += filter(None, [chef.domain(op, position)])
                if chef.role(position).kind == "data":
                    allowed[tensor] += passed_on
            if chef.first_argument is not None:
                for callee in map(op.subgraph, operator.subgraph_numbers()):
                    inner = self.of(callee, depth + 1)
                    for argument, parameter in zip(operator.inputs[chef.first_argument :], callee.inputs):
                        if argument and parameter in inner:
                            allowed[argument].append(inner[parameter])
        return allowed


def narrowest(allowed: Sequence[Domain]) -> Domain:
    return Domain(
        low=max((domain.low for domain in allowed if domain.low is not None), default=None),
        high=min((domain.high for domain in allowed if domain.high is not None), default=None),
        nonzero=any(domain.nonzero for domain in allowed),
        ascending=any(domain.ascending for domain in allowed),
        exactly=next((domain.exactly for domain in allowed if domain.exactly is not None), None),
        gapless=any(domain.gapless for domain in allowed),
    )


def is_range(domain: Domain) -> bool:
    """It says which values are valid, each by itself."""
    return domain.exactly is None and (domain.low is not None or domain.high is not None or domain.nonzero)


def outside(domain: Domain, tensor: Tensor, values: Array) -> Array:
    """Where values are not in a domain that is a range."""
    wrong = np.zeros(values.shape, bool)
    if values.dtype.kind in "iuf":
        real = affine.to_real(values, tensor) if tensor.scale and values.dtype.kind != "f" else values
        if domain.low is not None:
            wrong |= ~(real >= domain.low)
        if domain.high is not None:
            wrong |= ~(real <= domain.high)
        if domain.nonzero:
            wrong |= real == 0
    return wrong
