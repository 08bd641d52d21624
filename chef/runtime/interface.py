"""The inputs and outputs that a caller sees, and the checks on what it passes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from chef.errors import ChefError, count, suggest
from chef.model import Model, Signature, Tensor, small_floats
from chef.model.naming import UniqueNames
from chef.model.types import STRING, Array, TensorType

Inputs = Sequence[Any] | Mapping[str, Any]

# The types for which any array of the right dtype has valid values.
_HELD_EXACTLY = {kind for kind in TensorType if kind.dtype.name.upper() == kind}


class Interface(NamedTuple):
    graph: int
    inputs: dict[str, Tensor]
    outputs: dict[str, Tensor]


def interface(model: Model, signature: str | None = None) -> Interface:
    """That of a signature, or else of the first graph under its tensors' names."""
    if signature is not None:
        for entry in model.signatures:
            if entry.key == signature:
                return _of_signature(model, entry)
        keys = [entry.key for entry in model.signatures]
        raise ChefError(f'the model has no signature "{signature}"{suggest(signature, keys)}')
    if not model.subgraphs:
        raise ChefError("the model has no graph")
    graph = model.subgraphs[0]
    inputs, outputs = (unique_names((t.name, t) for t in side if t) for side in (graph.inputs, graph.outputs))
    return Interface(0, inputs, outputs)


def _of_signature(model: Model, signature: Signature) -> Interface:
    place = f'signature "{signature.key}"'
    if not 0 <= signature.subgraph < len(model.subgraphs):
        raise ChefError(f"{place} names graph {signature.subgraph}, and the model has {len(model.subgraphs)}")
    graph = model.subgraphs[signature.subgraph]
    inputs, outputs = unique_names(signature.inputs), unique_names(signature.outputs)
    if set(inputs.values()) != set(graph.inputs):
        raise ChefError(f"{place} names the inputs {list(inputs.values())}, and its graph takes {graph.inputs}")
    for tensor in outputs.values():
        if tensor not in graph.outputs and tensor not in graph.inputs:
            raise ChefError(f"{place} names {tensor}, which is no output of its graph")
    return Interface(signature.subgraph, inputs, outputs)


def unique_names(named: Iterable[tuple[str, Tensor]]) -> dict[str, Tensor]:
    """A name that is empty or taken gets its position after a "#"."""
    pairs = list(named)
    names = UniqueNames(dict(pairs), "#")
    unique: dict[str, Tensor] = {}
    for position, (name, tensor) in enumerate(pairs):
        unique[name if name and name not in unique else names.claim(f"{name}#{position}")] = tensor
    return unique


def by_name(expected: Mapping[str, Tensor], given: Inputs | None) -> dict[str, Array]:
    """The given inputs, checked. A list gives all of them; a mapping may give some."""
    if given is None:
        return {}
    if isinstance(given, list | tuple):
        if len(given) != len(expected):
            raise ChefError(f"the model takes {count(len(expected), 'input')} {list(expected)}, and got {len(given)}")
        return {name: _checked(name, tensor, value) for (name, tensor), value in zip(expected.items(), given)}
    if not isinstance(given, Mapping):
        raise ChefError("inputs are a list of arrays, or a dict of them by name; put a single array in a list")
    for name in given:
        if name not in expected:
            raise ChefError(f'the model has no input "{name}"{suggest(str(name), expected)}')
    return {name: _checked(name, expected[name], value) for name, value in given.items()}


def _checked(name: str, tensor: Tensor, value: Any) -> Array:
    try:
        array = np.asarray(value)
    except ValueError:
        raise ChefError(f'input "{name}" is not a rectangular array') from None
    kind = tensor.type
    if array.dtype == kind.dtype and array.shape == tensor.shape and kind in _HELD_EXACTLY:
        return array
    if kind == STRING and array.dtype.kind == "S":
        array = array.astype(object)
    elif kind in small_floats.SMALL_FLOATS and array.dtype.name.upper() == kind:  # an array of ml_dtypes
        array = array.astype(np.float32)
    if array.dtype != kind.dtype or (kind == STRING and not all(isinstance(item, bytes) for item in array.flat)):
        wanted = "bytes" if kind == STRING else kind.dtype
        raise ChefError(f'input "{name}" has type {array.dtype}, and the model takes {wanted}')
    pattern = tensor.shape_signature or tensor.shape
    unranked = not tensor.has_rank and not tensor.shape and kind == STRING
    fits = len(pattern) == array.ndim and all(size in (-1, actual) for size, actual in zip(pattern, array.shape))
    if not (fits or unranked or array.shape == tensor.shape):
        raise ChefError(f'input "{name}" has shape {list(array.shape)}, and the model takes {list(pattern)}')
    if not _representable(array, kind):
        raise ChefError(f'input "{name}" has values that {kind} cannot hold')
    return array


def _representable(array: Array, kind: TensorType) -> bool:
    """For the types that arrays hold in a wider one."""
    if kind in small_floats.SMALL_FLOATS:
        return np.array_equal(small_floats.rounded(array, kind), array, equal_nan=True)
    return kind.bits >= 8 or bool(((array >= kind.range[0]) & (array <= kind.range[1])).all())
