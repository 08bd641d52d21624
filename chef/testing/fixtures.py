"""Fixture: a model with inputs and the outputs that they must give."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, ValuesView
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from chef.errors import ChefError, count, suggest
from chef.files import Bytes, PathLike
from chef.model.graph import Model, Subgraph
from chef.model.tensor import Tensor
from chef.model.types import STRING, Array
from chef.runtime.interface import Inputs, Interface, by_name, interface, unique_names
from chef.runtime.runner import Runtime
from chef.testing.comparison import Mismatch, Tolerance, differences


class Sample(NamedTuple):
    """The values of one run, by name, in order."""

    inputs: dict[str, Array]
    outputs: dict[str, Array]
    intermediates: dict[str, Array]


@dataclass(frozen=True, repr=False)
class Fixture:
    """A model and its right answers. The samples are consecutive runs: state carries over from one to the next."""

    name: str
    model: Model
    samples: list[Sample]
    seed: int = 0
    arithmetic: str = "litert"
    signature: str | None = None
    tolerance: float = Tolerance().share
    _ends: Interface = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_ends", interface(self.model, self.signature))

    @property
    def inputs(self) -> dict[str, Array]:
        """Of the first sample."""
        return self.samples[0].inputs

    @property
    def outputs(self) -> dict[str, Array]:
        """Of the first sample."""
        return self.samples[0].outputs

    def check(self, outputs: Any, *, sample: int = 0, tolerance: float | None = None, steps: int = 0) -> None:
        """Raise an AssertionError that says how `outputs` differ from the expected ones, if they do.

        `outputs` is a list, a dict by name, or the one array. A dict may also hold the fixture's intermediates.
        `tolerance` is for floats, as a share of the largest expected magnitude; `steps` is for quantized values.
        """
        __tracebackhide__ = True
        if not 0 <= sample < len(self.samples):
            raise ChefError(f"there is no sample {sample}; the fixture has {len(self.samples)}")
        allowed = Tolerance(self.tolerance).overridden(tolerance, steps)
        if lines := mismatches(self, outputs, sample, allowed):
            raise Mismatch("\n".join([f"{self.name} differs from its expected outputs", *lines]))

    def save(self, folder: PathLike, format: str = "npy") -> None:  # noqa: A002
        """Make `folder` hold the model, the values and manifest.json. `format` is "npy", "raw" or "c".

        The folder must be new, empty or a fixture, and is replaced whole.
        """
        from chef.testing.fixture_folders import save_fixture

        save_fixture(self, Path(folder), format)

    def __repr__(self) -> str:
        samples = count(len(self.samples), "sample")
        return f'<Fixture "{self.name}": {list(self.inputs)} -> {list(self.outputs)}, {samples}>'


def make_fixture(
    name: str,
    model: Model,
    given: Iterable[Inputs | None] = (None,),
    *,
    seed: int = 0,
    arithmetic: str = "litert",
    signature: str | None = None,
    intermediates: bool = False,
    tolerance: float = Tolerance().share,
) -> Fixture:
    """One sample for each item of `given`. Inputs that it lacks are drawn from the seed."""
    runtime = Runtime(model, arithmetic=arithmetic, seed=seed)
    ends = interface(model, signature)
    inner = inner_tensors(model, ends) if intermediates else {}
    samples = []
    for number, some in enumerate(given):
        inputs = by_name(ends.inputs, some)
        if len(inputs) < len(ends.inputs):
            inputs = runtime.draw_inputs(signature=signature, sample=number) | inputs
        seen: dict[Tensor, Array] = {}
        outputs = runtime.run_observed(inputs, seen.__setitem__ if inner else None, signature=signature)
        sides = {key: inputs[key] for key in ends.inputs}, outputs, {key: seen[t] for key, t in inner.items()}
        samples.append(Sample(*({key: value.copy() for key, value in side.items()} for side in sides)))
    if not samples:
        raise ChefError("a fixture needs at least one sample")
    return Fixture(name, model, samples, seed, arithmetic, signature, tolerance)


def remade(fixture: Fixture, **changes: Any) -> Fixture:
    """The fixture that `make_fixture` gives if some of its arguments change."""
    kept = {key: getattr(fixture, key) for key in ("name", "model", "seed", "arithmetic", "signature", "tolerance")}
    kept["given"] = [list(sample.inputs.values()) for sample in fixture.samples]
    return make_fixture(**kept | changes)


def inner_tensors(model: Model, ends: Interface) -> dict[str, Tensor]:
    """The results that have values and are no outputs, in operator order, under names that no output has."""
    outputs = set(ends.outputs.values())
    results = (tensor for operator in model.subgraphs[ends.graph].operators for tensor in operator.outputs)
    inner = [(t.name, t) for t in dict.fromkeys(results) if t and t not in outputs and not t.type.is_opaque]
    return dict(list(unique_names([*ends.outputs.items(), *inner]).items())[len(ends.outputs) :])


def graph_of(fixture: Fixture) -> Subgraph:
    return fixture.model.subgraphs[fixture._ends.graph]


def tensors_of(fixture: Fixture) -> tuple[dict[str, Tensor], dict[str, Tensor], dict[str, Tensor]]:
    """The tensors behind the three parts of a sample."""
    inner = inner_tensors(fixture.model, fixture._ends) if fixture.samples[0].intermediates else {}
    return fixture._ends.inputs, fixture._ends.outputs, inner


def traces(fixture: Fixture) -> list[dict[Tensor, Array]]:
    """The values of each sample, by tensor."""
    sides = tensors_of(fixture)
    return [
        {tensor: values[name] for tensors, values in zip(sides, sample) for name, tensor in tensors.items()}
        for sample in fixture.samples
    ]


def mismatches(fixture: Fixture, outputs: Any, sample: int, tolerance: Tolerance) -> list[str]:
    """A line for each output that differs, after one for the first intermediate that does."""
    _, ends, inner = tensors_of(fixture)
    tensors = inner | ends
    if not isinstance(outputs, Mapping):
        is_list = isinstance(outputs, Sequence | ValuesView | Iterator) and not isinstance(outputs, Bytes)
        listed = list(outputs) if is_list else [outputs]
        if len(listed) != len(ends):
            return [f"the model has {count(len(ends), 'output')} {list(ends)}, and {len(listed)} came back"]
        outputs = dict(zip(ends, listed))
    if unknown := [name for name in outputs if name not in tensors]:
        return [f'the model has no output "{unknown[0]}"{suggest(str(unknown[0]), tensors)}']
    if missing := [name for name in ends if name not in outputs]:
        return [f'output "{name}" is missing' for name in missing]
    expected = traces(fixture)[sample]
    for name, value in outputs.items():
        if value is None or (isinstance(value, Bytes) and tensors[name].type != STRING):
            got, wanted = "None" if value is None else "raw bytes", expected[tensors[name]]
            return [f'output "{name}" is {got}, and should be {wanted.dtype}{list(wanted.shape)}, as an array']

    def lines(names: Iterable[str]) -> list[str]:
        actual = {tensors[name]: np.asarray(outputs[name]) for name in names}
        return list(differences(graph_of(fixture), actual, expected, tolerance))

    # Two outputs may be one tensor, and each must be right.
    found = [line for name in ends for line in lines([name])]
    if len(outputs) > len(ends):
        found = [f"first to diverge: {line}" for line in lines(outputs)[:1]] + found
    return [f"sample {sample}: {line}" for line in found] if sample else found


def first_mismatches(fixture: Fixture, runs: Sequence[Any], tolerance: Tolerance) -> list[str]:
    """`runs` has the outputs of each sample. Gives the lines of the first one that differs."""
    if len(runs) != len(fixture.samples):
        return [f"it gave the outputs of {count(len(runs), 'run')} for {count(len(fixture.samples), 'sample')}"]
    return next(filter(None, (mismatches(fixture, run, n, tolerance) for n, run in enumerate(runs))), [])
