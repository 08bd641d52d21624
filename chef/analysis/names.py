"""What tensors and graphs are called when they are shown, and finding them by those names."""

from collections import Counter
from collections.abc import Iterable

from chef.errors import ChefError, count, shortened, suggest
from chef.model import Model, Subgraph, Tensor
from chef.model.naming import UniqueNames

_LONGEST = 48


def labels(graph: Subgraph) -> dict[Tensor, str]:
    """Each tensor's name; one that is empty or repeated gets the tensor's number after a "#"."""
    uses = Counter(tensor.name for tensor in graph.tensors)
    names = UniqueNames(uses, "#")
    return {
        tensor: tensor.name if tensor.name and uses[tensor.name] == 1 else names.claim(f"{tensor.name}#{number}")
        for number, tensor in enumerate(graph.tensors)
    }


def mentions(graph: Subgraph) -> dict[Tensor, str]:
    """For messages: each label in quotes. A long one is cut short, and has the tensor's number before it."""
    return {
        tensor: f'"{label}"' if len(label) <= _LONGEST else f'#{number} "{shortened(label, _LONGEST)}"'
        for number, (tensor, label) in enumerate(labels(graph).items())
    }


def find_tensors(graph: Subgraph, names: Iterable[str]) -> list[Tensor]:
    """By label, or by number as in "#3"."""
    by_label = {label: tensor for tensor, label in labels(graph).items()}
    by_number = {f"#{number}": tensor for number, tensor in enumerate(graph.tensors)}
    found = []
    for name in [names] if isinstance(names, str) else names:
        if tensor := by_label.get(name) or by_number.get(name):
            found.append(tensor)
        elif alike := [f'"{label}"' for label, tensor in by_label.items() if tensor.name == name]:
            choices = ", ".join(alike[:8]) + ", ..." * (len(alike) > 8)
            raise ChefError(f'"{name}" is the name of {count(len(alike), "tensor")}; choose from {choices}')
        elif f"#{name}" in by_number:
            raise ChefError(f'graph "{graph.name}" has no tensor named "{name}"\nFor that number, write "#{name}".')
        else:
            # Converters make long names, of which people type a part.
            containing = [label for label in by_label if str(name).lower() in label.lower()]
            best = min(containing, key=lambda label: (by_label[label].is_constant, len(label)), default=None)
            hint = f'\nDid you mean "{best}"?' if best else suggest(str(name), by_label)
            raise ChefError(f'graph "{graph.name}" has no tensor "{name}"{hint}')
    return found


def find_graph(model: Model, graph: int | str) -> int:
    """By name or number."""
    names = [each.name for each in model.subgraphs]
    if isinstance(graph, str):
        if graph in names:
            return names.index(graph)
        if not graph.isdecimal():
            raise ChefError(f'the model has no graph "{graph}"{suggest(graph, names)}')
    if not 0 <= int(graph) < len(names):
        raise ChefError(f"there is no graph {graph}; the model has {count(len(names), 'graph')}")
    return int(graph)
