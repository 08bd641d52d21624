"""The values in a recipe's `test` block."""

import copy
import math
from collections.abc import Mapping

import numpy as np

from chef import limits
from chef.errors import quoted, suggest
from chef.model import Tensor
from chef.model.types import Array
from chef.numerics import affine
from chef.recipe.contents.operands import TYPES, is_transposed
from chef.recipe.contents.source import FieldPath
from chef.recipe.cook.buffers import Buffers
from chef.recipe.cook.draft import Draft
from chef.recipe.cook.fillers import Fillers
from chef.recipe.cook.findings import Findings
from chef.recipe.cook.operands import Operands
from chef.schemas import messages

_Entry = tuple[FieldPath, "messages.Operand", Tensor]  # with the tensor as the filler sees it


class Expectations:
    """Gives arrays by tensor. Fillers are read in the types that the tensors have when this is made.

    `forms` has, by their paths, the entries that give the values of a type which `precision` has replaced.
    """

    def __init__(self, draft: Draft, fillers: Fillers, forms: Mapping[FieldPath, Tensor]) -> None:
        self._forms = forms
        recipe = draft.findings.recipe
        # A model may be wrong on purpose; a test's values may not.
        self._findings = Findings(recipe, "error")
        strict = Fillers(self._findings, fillers.storage, fillers.seed, tflchef=False)
        self._operands = Operands(strict, Buffers(self._findings, fillers.storage), recipe.message.every_operand)
        self._inputs, self._outputs = (self._entries(draft, side) for side in ("inputs", "outputs"))

    def inputs(self, sample: int = 0) -> dict[Tensor, Array]:
        """Random fillers give other values for each sample."""
        return {t: self._stored(t, entry, f"test input {sample}") for t, entry in self._inputs.items()}

    def outputs(self) -> dict[Tensor, Array]:
        return {t: self._stored(t, entry, "test output") for t, entry in self._outputs.items()}

    def stored_as(self, output: Tensor) -> Tensor | None:
        """The type and scale that its expected values were rounded to, if `precision` has replaced those."""
        return self._forms.get(self._outputs[output][0])

    def for_copies(self, copies: dict[Tensor, Tensor]) -> "Expectations":
        """For a copy of the model."""
        other = copy.copy(self)
        other._inputs, other._outputs = (
            {copies.get(tensor, tensor): entry for tensor, entry in side.items()}
            for side in (self._inputs, self._outputs)
        )
        return other

    def _stored(self, tensor: Tensor, entry: _Entry, purpose: str) -> Array:
        """Where `precision` has changed the tensor since, the filler gives real numbers."""
        values = self._values(*entry, purpose)
        if entry[2].is_quantized and (tensor.type, tensor.quant) != (entry[2].type, entry[2].quant):
            values = affine.to_real(values, entry[2])
        elif tensor.type == entry[2].type:
            return values
        if tensor.type.is_float:
            with np.errstate(over="ignore"):
                return values.astype(tensor.type.dtype)
        if np.isnan(values).any():
            raise self._findings.error(entry[0], f"test: {tensor} cannot hold a NaN")
        return affine.to_stored(values, tensor)

    def _entries(self, draft: Draft, side: str) -> dict[Tensor, _Entry]:
        ends = {tensor.name: tensor for tensor in getattr(draft.graph, side) if tensor}
        entries: dict[Tensor, _Entry] = {}
        for index, operand in enumerate(getattr(self._findings.recipe.message.test, side)):
            path, name = ("test", side, index), quoted(operand.name)
            if operand.name not in ends:
                raise self._findings.error(
                    path, f"test: the model has no {side[:-1]} {name}{suggest(operand.name, ends)}"
                )
            tensor = ends[operand.name]
            form = self._forms.get(path)
            read = tensor.like(type=form.type, quant=form.quant) if form else tensor
            if not operand.HasField("filler") or (operand.HasField("type") and TYPES[operand.type] != read.type):
                raise self._findings.error(
                    path, f"test: {name} needs a filler, such as values, of its type {tensor.type}"
                )
            entries[tensor] = path, operand, self._shaped((*path, "filler"), operand, read)
        return entries

    def _shaped(self, path: FieldPath, operand: "messages.Operand", tensor: Tensor) -> Tensor:
        """The tensor with the shape of these values, where its own leaves room."""
        array = self._operands.fillers.array(path, operand.filler)
        if array is None and not operand.HasField("shape"):
            return tensor.like()
        shape = tuple(operand.shape.dim) if operand.HasField("shape") or array is None else array.shape
        if len(shape) > limits.RANK:
            raise self._findings.error(path, str(limits.exceeded("rank", limits.RANK, "test: the shape")))
        pattern = tensor.shape_signature or tensor.shape
        fits = len(shape) == len(pattern) and all(size in (-1, own) for size, own in zip(pattern, shape))
        if min(shape, default=0) >= 0 and (fits or not tensor.is_ranked):
            return tensor.like(shape=shape)
        if math.prod(shape) != tensor.size or (len(shape) == tensor.rank > 1) or is_transposed(shape, tensor.shape):
            raise self._findings.error(path, f"test: the values have the shape {list(shape)}, for {tensor}")
        return tensor.like()

    def _values(self, path: FieldPath, operand: "messages.Operand", tensor: Tensor, purpose: str) -> Array:
        with self._findings.at(path):
            tensor.check_span()
        values = self._operands.values((*path, "filler"), operand, tensor, f"{purpose} {operand.name}")
        return values.reshape([max(size, 0) for size in tensor.shape])
