"""The public functions."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from chef.errors import ChefError
from chef.files import Bytes, PathLike, mapping
from chef.formats.tflite.reader import read_model
from chef.model.model import Model
from chef.model.types import Array
from chef.recipe.cases import Case, Params, RecipeLike, read_case, read_cases
from chef.recipe.opening import ModelLike, open_model
from chef.recipe.recipe import Recipe
from chef.runtime.interface import Inputs

if TYPE_CHECKING:
    from chef.passes.pipeline import Pass
    from chef.testing.fixtures.fixture import Fixture


def build(
    recipe: RecipeLike,
    params: Params | None = None,
    *,
    seed: int | None = None,
    check: str | None = None,
    data_root: PathLike | None = None,
) -> Model:
    """Build a recipe, given as a path, a dict or a Recipe. `params` must narrow a matrix down to one case.

    `seed` and `check` ("error", "warn" or "off") override the recipe's own. The recipe may name files in its own
    folder, or anywhere below `data_root`.
    """
    return read_case(recipe, params, data_root).build(seed=seed, check=check)


def cases(recipe: RecipeLike, params: Params | None = None, *, data_root: PathLike | None = None) -> list[Case]:
    """One for each point of the recipe's matrix that `params` leaves."""
    return read_cases(recipe, params, data_root)


def load(source: PathLike | Bytes, *, mmap: bool = False) -> Model:
    """Read a .tflite from a path or from bytes.

    With `mmap`, the weights of a large file stay on disk, so the file must not be written to while the model lives.
    """
    with mapping(mmap):
        return read_model(source)


def recover(model: ModelLike, *, weights: str = "keep", brief: bool = False) -> Recipe:
    """The recipe that builds the model again.

    `weights="random"` keeps only structure, settings, per-tensor scales and the names of inputs and outputs, with
    seeded stand-ins for the other constants. `brief` leaves out what a build works out.
    """
    from chef.recipe.recover.recovery import recover_recipe

    source = open_model(model).model
    recipe = recover_recipe(source, weights, brief)
    recipe.lossy_copy_of = source.cut_from or (None if weights == "keep" else source.file)
    return recipe


def run(
    model: ModelLike,
    inputs: Inputs | None = None,
    *,
    signature: str | None = None,
    arithmetic: str = "litert",
    seed: int | None = None,
) -> dict[str, Array]:
    """The outputs of one run by name, in order. Inputs that are not given come from a recipe's `test`, or the seed."""
    from chef.runtime.runner import Runtime

    built = open_model(model, seed=seed)
    if inputs is None or isinstance(inputs, Mapping):
        inputs = {**built.test_inputs(signature), **(inputs or {})}
    return Runtime(built.model, arithmetic=arithmetic, seed=built.seed).run(inputs, signature=signature)


def optimize(
    model: ModelLike, passes: "Iterable[Pass] | None" = None, target: str = "tflite", *, seed: int | None = None
) -> Model:
    """A new model, rewritten by the passes, given as names or NodeTransforms, or by all of chef's own.

    Chef's own are verified on a recipe's test inputs and on seeded ones. A rewrite that moves the results is left out,
    and where no run can tell, only exact ones are made.

    The target "numpy" also fuses what only chef's runtime can run, so its result may not be saved.
    """
    from chef.passes import pipeline

    built = open_model(model, seed=seed)
    return pipeline.optimize(built.model, passes, target, seed=built.seed, test_inputs=built.test_inputs)[0]


def fixture(
    model: ModelLike | Case,
    params: Params | None = None,
    *,
    inputs: Inputs | None = None,
    samples: int = 1,
    intermediates: bool = False,
    signature: str | None = None,
    arithmetic: str = "litert",
    seed: int | None = None,
) -> "Fixture":
    """A model or a recipe's case, with inputs and the outputs that they must give.

    Inputs that are not given come from a recipe's `test`, or the seed. Further `samples` are later runs, on other
    inputs. `intermediates` adds the results of all operators.
    """
    from chef.testing.cases import build_case
    from chef.testing.fixtures.weak_outputs import warn_if_weak

    case = build_case(model, params, seed)
    made = case.fixture(samples, inputs, signature, arithmetic=arithmetic, intermediates=intermediates)
    warn_if_weak(made)
    return made


def diff(
    a: ModelLike,
    b: ModelLike,
    *,
    strict: bool = False,
    run: bool = False,
    inputs: Inputs | None = None,
    tolerance: float = 0,
    signature: str | None = None,
    arithmetic: str = "litert",
    seed: int | None = None,
) -> list[str]:
    """A line for each difference in meaning. `strict` adds what no run depends on, such as inner tensors' names.

    `run` compares values instead: it gives `b` the inputs of `a`, and names the first tensor that diverges. Real
    numbers may then differ by `tolerance` of a tensor's largest magnitude.
    """
    from chef.inspection.diff.differences import differences
    from chef.inspection.diff.divergence import divergence

    if strict and run:
        raise ChefError("strict is for comparing models, and run compares their values")
    if not run and (inputs is not None or tolerance or signature is not None):
        raise ChefError("inputs, tolerance and signature are for comparing values, which needs run=True")
    first, second = open_model(a, seed=seed), open_model(b, seed=seed)
    if not run:
        return differences(first.model, second.model, strict)
    if inputs is None or isinstance(inputs, Mapping):
        inputs = {**first.test_inputs(signature), **(inputs or {})}
    return divergence(first.model, second.model, inputs, tolerance, signature, arithmetic, first.seed)


def extract(
    model: ModelLike,
    inputs: Sequence[str] | None = None,
    outputs: Sequence[str] | None = None,
    *,
    op: int | range | None = None,
    graph: int | str = 0,
) -> Model:
    """The part of a graph between named tensors, or else the operators with the numbers `op`, as a new model.

    Without `inputs` the part starts at the graph's inputs, and without `outputs` it ends at its outputs.
    """
    from chef.passes.extraction import Cutter

    cutter = Cutter(open_model(model).model, graph)
    return cutter.model_of(cutter.choose(inputs, outputs, op))
