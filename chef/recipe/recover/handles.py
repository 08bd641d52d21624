"""Short handles for a graph's tensors, in place of a converter's long names."""

import re
from collections import Counter

from chef.model import Subgraph, Tensor
from chef.model.naming import UniqueNames
from chef.ops.registry import chef_of

_READABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_.]{0,31}")


def choose_handles(graph: Subgraph) -> dict[Tensor | None, str]:
    """A short, unique name stays. The others say what makes or uses the tensor: conv2d_3, conv2d_3.filter."""
    uses = Counter(tensor.name for tensor in graph.tensors)
    handles: dict[Tensor | None, str] = {None: ""}
    handles |= {t: t.name for t in graph.tensors if uses[t.name] == 1 and _READABLE.fullmatch(t.name)}
    names = UniqueNames(set(handles.values()), "_")

    def offer(tensor: Tensor | None, handle: str) -> None:
        if tensor not in handles:
            handles[tensor] = names.claim(handle)

    for position, tensor in enumerate(graph.inputs):
        offer(tensor, f"input_{position}" if len(graph.inputs) > 1 else "input")
    kinds = (re.sub("^[^a-z]+|[^a-z0-9]", "", chef_of(operator).name.lower()) for operator in graph.operators)
    stems = [f"{kind[:24]}_{index}" for index, kind in enumerate(kinds)]
    for stem, operator in zip(stems, graph.operators):
        for position, tensor in enumerate(operator.outputs):
            offer(tensor, f"{stem}.{position}" if len(operator.outputs) > 1 else stem)
    for stem, operator in zip(stems, graph.operators):
        for position, tensor in enumerate(operator.inputs):
            role = chef_of(operator).role(position)
            offer(tensor, f"{stem}.{role.name}{position if role.variadic else ''}")
        for position, tensor in enumerate(operator.intermediates):
            offer(tensor, f"{stem}.intermediate{position}")
    for index, tensor in enumerate(graph.tensors):
        offer(tensor, f"tensor_{index}")
    return handles
