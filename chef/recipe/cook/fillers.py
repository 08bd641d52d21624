"""The values that a filler gives."""

import math
from collections.abc import Callable

import numpy as np

from chef import file_kinds, limits
from chef.errors import ChefError, count, quoted, suggest
from chef.files import Bytes
from chef.model import Tensor
from chef.model.types import BOOL, FLOAT32, FLOAT64, STRING, Array, TensorType
from chef.numerics.draws import Draws
from chef.recipe.contents.operands import TAGS, long_axes
from chef.recipe.contents.source import FieldPath
from chef.recipe.contents.storage import Storage, is_array, is_whole
from chef.recipe.cook.findings import Findings
from chef.recipe.syntax import literals
from chef.schemas import messages

_ARGUMENTS = {"constant": ("value",), "gaussian": ("mean", "deviation"), "uniform": ("low", "high")}
_CHUNK = 1 << 20  # values drawn in float64 at a time


def array_type(array: Array) -> TensorType:
    """For an operand that states none. NumPy's default float is not meant as a choice."""
    if (kind := TensorType.of(array.dtype)) is None:
        raise ChefError(f"an array of {array.dtype} fits no tensor type")
    return FLOAT32 if kind == FLOAT64 else kind


class Fillers:
    """Each method takes the path of the filler, and a tensor that has its type and shape."""

    def __init__(self, findings: Findings, storage: Storage, seed: int, tflchef: bool) -> None:
        self.findings, self.storage, self.seed, self.tflchef = findings, storage, seed, tflchef

    def array(self, path: FieldPath, filler: "messages.TensorFiller") -> Array | None:
        """The content of a .npy, which has a shape and a type of its own."""
        if filler.tag != "file" or not is_array(filler.file):
            return None
        with self.findings.at((*path, "file")):
            return self.storage.array(filler.file)

    def raw(self, path: FieldPath, filler: "messages.TensorFiller") -> Bytes | None:
        """For a filler that gives the bytes as they are stored."""
        if filler.tag == "file" and not is_array(filler.file):
            with self.findings.at((*path, "file")):
                data = self.storage.raw(filler.file)
                is_users = is_whole(filler.file) and self.storage.is_on_disk(filler.file)
                if is_users and (cause := file_kinds.why_not_raw(filler.file.path, data)):
                    raise ChefError(f"{quoted(filler.file.path)}: {cause}")
                return data
        return filler.data if filler.tag == "bytes" else None

    def values(self, path: FieldPath, filler: "messages.TensorFiller", tensor: Tensor, label: str) -> Array:
        """Flat, for any other filler. Random ones depend on the seed and on `label` alone."""
        tag, kind = filler.tag, tensor.type
        if tag not in TAGS:
            raise self.findings.error((*path, "tag"), f"there is no filler {quoted(tag)}{suggest(tag, TAGS)}")
        if (
            kind.is_opaque
            or (tag == "gaussian" and kind == BOOL)
            or (tag in ("gaussian", "uniform") and kind == STRING)
        ):
            raise self.findings.error(path, f"{kind} has no {tag} filler")
        size = tensor.size if min(tensor.shape, default=1) > 0 else len(filler.arg) if self.tflchef else 0
        with self.findings.at(path):
            limits.check_tensor_bytes(size * kind.dtype.itemsize, f"{kind}{list(tensor.shape[: limits.RANK])}")
            if (array := self.array(path, filler)) is not None:
                # A flat array in a dict is a list of values.
                if array.ndim > 1 or self.storage.is_on_disk(filler.file):
                    _require_shape(array, tensor)
                return self._counted(path, _converted(array, kind).ravel(), tensor, size)
            if tag == "explicit":
                return self._counted(path, self._arguments(path, filler, kind), tensor, size)
            self._count_arguments(path, filler)
            if tag == "constant":
                value = self._arguments(path, filler, kind)[:1]
                if kind == STRING:
                    self.findings.reserve(path, size * len(value[0]), "the text")
                return np.repeat(value, size)
            values = self._random(path, filler, kind, size, Draws(self.seed, label))
        if tag == "gaussian" and kind.is_integer and size > 1 and not values.any() and literals.real(filler.arg[1]):
            self.findings.warn(
                path, f"its gaussian gives all zeros, since a filler gives the stored {kind} values", "weak"
            )
        return values

    def _arguments(self, path: FieldPath, filler: "messages.TensorFiller", kind: TensorType) -> Array:
        try:
            # tflchef reads 0x10 as 0.
            return literals.read_values(filler.arg, kind, hexadecimal=not self.tflchef)
        except literals.BadLiteral as error:
            raise self.findings.error((*path, "arg", error.index), f"{error}{_other_type(filler)}") from None

    def _count_arguments(self, path: FieldPath, filler: "messages.TensorFiller") -> None:
        names = _ARGUMENTS[filler.tag]
        if len(filler.arg) != len(names):
            text = f"{filler.tag} takes [{', '.join(names)}], and has {count(len(filler.arg), 'value')}"
            if filler.tag != "constant" or not filler.arg:
                raise ChefError(text)
            self.findings.wrong(path, text)

    def _counted(self, path: FieldPath, values: Array, tensor: Tensor, size: int) -> Array:
        """As in tflchef, a surplus is dropped, and zeros make up for a lack."""
        if len(values) == size:
            return values
        self.findings.wrong(
            path, f"its shape {list(tensor.shape)} takes {size:,} values, and {len(values):,} are given"
        )
        padded = np.full(size, b"" if tensor.type == STRING else 0, values.dtype)
        padded[: len(values)] = values[:size]
        return padded

    def _random(
        self, path: FieldPath, filler: "messages.TensorFiller", kind: TensorType, size: int, draws: Draws
    ) -> Array:
        uniform, exact = filler.tag == "uniform", kind.dtype.kind in "iub"
        first, second = self._arguments(path, filler, kind if uniform and exact else FLOAT64).tolist()
        if not math.isfinite(second - first):
            raise ChefError(f"{filler.tag} needs finite numbers")
        if second < (first if uniform else 0):
            raise ChefError(
                f"uniform takes [low, high], not [{first:g}, {second:g}]"
                if uniform
                else "a deviation cannot be negative"
            )
        if uniform and exact:
            return draws.integers(int(first), int(second), size, kind.dtype)
        draw: Callable[[float, float, int], Array] = draws.uniform if uniform else draws.gaussian
        values = np.empty(size, kind.dtype)
        for start in range(0, size, _CHUNK):
            chunk = values[start : start + _CHUNK]
            with np.errstate(all="ignore"):
                drawn = draw(first, second, len(chunk) * (2 if kind.dtype.kind == "c" else 1))
            if kind.is_integer:
                # The largest 64-bit integers are no float64, and would round up to one that overflows.
                chunk[:] = np.clip(np.rint(drawn), kind.range[0], kind.range[1] - (2047 if kind.bits == 64 else 0))
            else:
                chunk[:] = literals.narrowed(drawn if kind.is_float else drawn.view(np.complex128), kind)
        return values


def _require_shape(array: Array, tensor: Tensor) -> None:
    if long_axes(array.shape) != long_axes(tensor.shape):
        raise ChefError(f"its shape is {list(tensor.shape)}, and its array has the shape {list(array.shape)}")


def _other_type(filler: "messages.TensorFiller") -> str:
    """Advice for values that are all words. They never decide a type, or a mistyped number would become text."""
    if filler.tag not in ("explicit", "constant") or not all(text[:1].isalpha() for text in filler.arg):
        return ""
    truths = all(text.lower() in ("true", "false") for text in filler.arg)
    return f"\nFor {'truth values, state the type bool' if truths else 'text, state the type string'}."


def _converted(array: Array, kind: TensorType) -> Array:
    """Floats are rounded to their type; any other value must fit as it is."""
    given = array_type(array)
    if (given == STRING) != (kind == STRING) or (array.dtype.kind == "c" and kind.dtype.kind != "c"):
        raise ChefError(f"an array of {array.dtype} cannot fill a tensor of {kind}")
    if kind == STRING:
        return (np.char.encode(array, "utf-8", "replace") if array.dtype.kind == "U" else array).astype(object)
    if kind.dtype.kind in "fc":
        return literals.narrowed(array.ravel(), kind)
    low, high = (0, 1) if kind == BOOL else kind.range
    if array.size and not low <= array.min().item() <= array.max().item() <= high:
        raise ChefError(f"its values go from {array.min()} to {array.max()}, and {kind} holds {low} to {high}")
    if array.dtype.kind == "f" and (array != np.rint(array)).any():
        raise ChefError(f"its values are not all whole numbers, as {kind} needs")
    return array.astype(kind.dtype, copy=False)
