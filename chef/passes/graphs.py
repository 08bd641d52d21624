"""Takes graphs out of a model, and gives the others their new numbers."""

from collections.abc import Collection, Mapping

from chef.analysis.effects import called_graphs
from chef.errors import ChefError
from chef.model import Model, Operator
from chef.ops.registry import chef_of


def reached_graphs(model: Model, starts: Collection[int]) -> set[int]:
    """These, and all that they call."""
    return {*starts, *called_graphs(model, (op for number in starts for op in model.subgraphs[number].operators))}


def keep_graphs(model: Model, numbers: Collection[int]) -> None:
    """In place. The graphs of all signatures must be among them."""
    new_numbers = {old: new for new, old in enumerate(sorted(numbers))}
    model.subgraphs = [model.subgraphs[number] for number in new_numbers]
    model.signatures = [each._replace(subgraph=new_numbers[each.subgraph]) for each in model.signatures]
    for operator in model.operators():
        renumber_calls(operator, new_numbers)


def renumber_calls(operator: Operator, new_numbers: Mapping[int, int]) -> None:
    for name, numbers in operator.subgraphs_by_option().items():
        if missing := set(numbers) - set(new_numbers):
            raise ChefError(f"{chef_of(operator).name} calls graph {min(missing)}, which the model does not have")
        new = tuple(new_numbers[number] for number in numbers)
        is_single = isinstance((operator.table_fields() or {})[name], int)
        operator.options = (operator.options or {}) | {name: new[0] if is_single else new}
