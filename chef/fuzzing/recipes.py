"""A Specimen as a recipe: one short file with the model, its inputs and, if asked for, the right answers."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from chef.arithmetics.registry import REFERENCES
from chef.errors import ChefError, printable
from chef.fuzzing.specimen import Specimen
from chef.model import Buffer, Tensor
from chef.model.packing import pack
from chef.model.types import STRING, Array
from chef.numerics.comparison import Tolerance, compare
from chef.ops.registry import chef_of
from chef.recipe.recipe import Recipe
from chef.recipe.recover.short import Filler, filler_of, set_filler, short_recipe
from chef.testing.fixtures.data import tensors_of
from chef.testing.fixtures.fixture import Fixture


def recipe_of(specimen: Specimen, answers: str | None = None) -> Recipe:
    """`answers` names the arithmetic whose outputs go in the `test` block."""
    fillers = _true_fillers(specimen)
    recipe, handles = short_recipe(specimen.model, fillers, specimen.seed if fillers or _is_seeded(specimen) else 0)
    if not specimen.model.description:
        recipe.message.ClearField("description")
    test = recipe.message.test
    for tensor in dict.fromkeys(specimen.model.subgraphs[0].inputs) if specimen.inputs else ():
        if tensor and tensor in fillers:
            set_filler(test.inputs.add(name=handles[tensor]), fillers[tensor])
        elif tensor and tensor in specimen.inputs:
            _add_values(test.inputs, handles[tensor], tensor, specimen.inputs[tensor])
    if answers:
        with warnings.catch_warnings(action="ignore"):
            _add_answers(test, handles, specimen, answers)
    if specimen.stated_tolerance is not None:
        test.tolerance = specimen.stated_tolerance
    if specimen.optimization is not None:
        test.optimize.CopyFrom(specimen.optimization)
    return recipe


def recipe_text(specimen: Specimen, comment: str = "", answers: str | None = None) -> str:
    # `splitlines` knows every character that YAML takes for the end of a line.
    heading = "".join(f"# {printable(line.expandtabs())}".rstrip() + "\n" for line in comment.splitlines())
    return heading + str(recipe_of(specimen, answers))


def _true_fillers(specimen: Specimen) -> dict[Tensor, Filler]:
    """Those that still give their tensor's values."""
    found, present = {}, set(specimen.model.tensors())
    for tensor, filler in specimen.fillers.items():
        if tensor in specimen.inputs:
            is_true = np.array_equal(specimen.inputs[tensor], filler.of_input(tensor, specimen.seed))
        else:
            is_dense = tensor.is_constant and not tensor.sparsity
            is_true = is_dense and np.array_equal(tensor.values(), filler.of_constant(tensor, specimen.seed))
        if is_true and tensor.size and tensor in present:
            ends = (repr(float(end)).removesuffix(".0") if tensor.type.is_float else str(int(end)) for end in filler)
            found[tensor] = "uniform", list(ends)
    return found


def _is_seeded(specimen: Specimen) -> bool:
    """Whether an input is drawn, or an op may draw."""
    model = specimen.model
    inputs = (tensor for graph in model.subgraphs[:1] for tensor in graph.inputs)
    stateless = (op for op in model.operators() if not any(t.is_variable or t.type.is_opaque for t in op.tensors()))
    is_random = (chef_of(op).side_effects and not op.subgraph_numbers() for op in stateless)
    return any(tensor not in specimen.inputs for tensor in inputs) or any(is_random)


def _add_answers(test: Any, handles: Mapping[Tensor, str], specimen: Specimen, arithmetic: str) -> None:
    fixture = specimen.fixture(arithmetic)
    outputs = {tensor: fixture.outputs[name] for name, tensor in tensors_of(fixture)[1].items()}
    for tensor, values in outputs.items():
        if _can_hold(tensor, values):
            _add_values(test.outputs, handles[tensor], tensor, values)
    if not all(_holds_in(other, specimen, fixture) for other in REFERENCES if other != arithmetic):
        test.arithmetic = arithmetic


def _holds_in(arithmetic: str, specimen: Specimen, fixture: Fixture) -> bool:
    try:
        outputs = specimen.fixture(arithmetic).outputs
    except ChefError:
        return False
    tensors, tolerance = tensors_of(fixture)[1], Tolerance(fixture.tolerance)
    return not any(compare(outputs[name], values, tolerance, tensors[name]) for name, values in fixture.outputs.items())


def _can_hold(tensor: Tensor, values: Array) -> bool:
    """A model may declare other shapes and types than those that flow in it."""
    pattern = tensor.shape_signature or tensor.shape
    fits = len(pattern) == values.ndim and all(size in (-1, own) for size, own in zip(pattern, values.shape))
    return (fits or not tensor.is_ranked) and values.dtype == tensor.type.dtype and not tensor.type.is_opaque


def _add_values(entries: Any, handle: str, tensor: Tensor, values: Array) -> None:
    if tensor.type.is_opaque or (not values.size and values.shape == tensor.shape):
        return
    operand, data = entries.add(name=handle), pack(values, tensor.type)
    filler = filler_of(Tensor(handle, tensor.type, values.shape, Buffer(data))) if values.size else ("constant", ["0"])
    if filler:
        set_filler(operand, filler)
    else:
        operand.filler.tag, operand.filler.data = "bytes", bytes(data)
    if tensor.type == STRING:
        operand.type = "STRING"
    has_own_shape = values.shape != tensor.shape or not tensor.is_ranked
    if has_own_shape or operand.filler.tag == "explicit":
        operand.shape.SetInParent()
        operand.shape.dim.extend(values.shape if has_own_shape or values.ndim <= 2 else [values.size])
