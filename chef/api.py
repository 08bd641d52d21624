"""The public functions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from chef.errors import ChefError
from chef.files import Bytes, PathLike, mapping
from chef.formats.tflite.reader import read_model
from chef.model import Model
from chef.model.types import Array
from chef.recipe.cases import Case, Params, RecipeLike, read_case, read_cases
from chef.recipe.cook.builder import BuiltModel
from chef.recipe.opening import ModelLike, given_inputs, open_model
from chef.recipe.recipe import Recipe
from chef.runtime.interface import Inputs

if TYPE_CHECKING:
    from chef.passes.engine.rewriter import Report
    from chef.passes.pipeline import Pass
    from chef.testing.fixtures.fixture import Fixture


def build(
    recipe: RecipeLike,
    params: Params | None = None,
    *,
    seed: int | None = None,
    check: str | None = None,
    arithmetic: str | None = None,
    data_root: PathLike | None = None,
) -> Model:
    """Build a recipe, given as a path, a dict or a Recipe. `params` must narrow a matrix down to one case.

    `seed` and `check` ("error", "warn" or "off") override the recipe's own. `arithmetic` names the runtime that the
    warnings speak of. The recipe may name files in its own folder, or anywhere below `data_root`.
    """
    return read_case(recipe, params, data_root).build(seed=seed, check=check, arithmetic=arithmetic)


def cases(recipe: RecipeLike, params: Params | None = None, *, data_root: PathLike | None = None) -> list[Case]:
    """One for each point of the recipe's matrix that `params` leaves."""
    return read_cases(recipe, params, data_root)


def random_cases(
    count: int,
    seed: int = 0,
    ops: str | Iterable[str] | None = None,
    precisions: str | Iterable[str] | None = None,
    operators: int | range | tuple[int, int] | str = 1,
    profile: PathLike | None = None,
) -> Iterator[Case]:
    """Random valid cases, one at a time: those that `chef fuzz` writes. A seed gives the same ones within a release.

    `operators` is the number in each case: one, a range, both ends, or text such as "2-12".
    """
    from chef.fuzzing.generating.cases import Generator
    from chef.fuzzing.generating.forms import Menu
    from chef.fuzzing.generating.plans import operator_counts
    from chef.fuzzing.random_cases import drawn_cases
    from chef.recipe.selection.profile import read_profile

    op_names, precision_names = ([names] if isinstance(names, str) else [*(names or ())] for names in (ops, precisions))
    menu = Menu(op_names, [*map(str, precision_names)], None if profile is None else read_profile(Path(profile)))
    return drawn_cases(Generator(menu, seed), operator_counts(operators), count)


def load(source: PathLike | Bytes, *, mmap: bool = False) -> Model:
    """Read a .tflite from a path or from bytes, or a model of a container, such as "bundle.task/model.tflite".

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
    trace: bool = False,
) -> dict[str, Array]:
    """The outputs of one run by name, in order, or with `trace` every tensor.

    Inputs that are not given come from a recipe's `test`, or the seed.
    """
    from chef.runtime.runner import Runtime

    built = open_model(model, seed=seed, arithmetic=arithmetic)
    runtime = Runtime(built.model, arithmetic=arithmetic, seed=built.seed)
    return (runtime.trace if trace else runtime.run)(given_inputs(built, inputs, signature), signature=signature)


def optimize(
    model: ModelLike, passes: "Iterable[Pass] | None" = None, target: str = "tflite", *, seed: int | None = None
) -> Model:
    """A new model, rewritten by the passes, given as names or NodeTransforms, or by all of chef's own.

    Chef's own are verified on a recipe's test inputs and on seeded ones. A rewrite that moves the results is left out,
    and where no run can tell, only exact ones are made.

    The target "numpy" also fuses what only chef's runtime can run, so its result may not be saved.
    """
    return optimize_with_report(open_model(model, seed=seed), passes, target)[0]


def optimize_with_report(built: BuiltModel, passes: "Iterable[Pass] | None", target: str) -> "tuple[Model, Report]":
    from chef.passes import pipeline

    return pipeline.optimize(built.model, passes, target, seed=built.seed, test_inputs=built.test_inputs)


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

    case = build_case(model, params, seed, arithmetic)
    return warn_if_weak(case.fixture(samples, inputs, intermediates, signature=signature, arithmetic=arithmetic))


def reduce(model: "ModelLike | Case | Fixture", still_fails: "Callable[[Fixture], bool]") -> Recipe:
    """The smallest and plainest case for which `still_fails` is true, as a recipe with its inputs and right answers.

    `still_fails` gets each candidate as a fixture, with other tensor names, shapes and types than the model's.
    """
    from chef.fuzzing.reducing.predicates import reduce_fixture
    from chef.testing.cases import build_case
    from chef.testing.fixtures.data import runs_needed
    from chef.testing.fixtures.fixture import Fixture

    if isinstance(model, Fixture):
        return reduce_fixture(model, still_fails)
    case = build_case(model)
    start = case.fixture(runs_needed(case.model), arithmetic=case.only_arithmetic or "litert")
    return reduce_fixture(start, still_fails)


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
    numbers may then differ by `tolerance`, a share of a tensor's largest magnitude as in `chef test`.
    """
    from chef.inspection.diff.differences import differences
    from chef.inspection.diff.divergence import divergence

    if strict and run:
        raise ChefError("strict is for comparing models, and run compares their values")
    if not run and (inputs is not None or tolerance or signature is not None):
        raise ChefError("inputs, tolerance and signature are for comparing values, which needs run=True")
    first, second = (open_model(side, seed=seed, arithmetic=arithmetic) for side in (a, b))
    if not run:
        return differences(first.model, second.model, strict)
    given = given_inputs(first, inputs, signature)
    return divergence(first.model, second.model, given, tolerance, signature, arithmetic, first.seed)


@overload
def extract(*arguments: Any, recipe: Literal[False] = False, **keywords: Any) -> Model: ...
@overload
def extract(*arguments: Any, recipe: Literal[True], **keywords: Any) -> Recipe: ...
def extract(  # type: ignore[misc]  # the overloads only tell the result's type
    model: ModelLike,
    inputs: Sequence[str] | None = None,
    outputs: Sequence[str] | None = None,
    *,
    op: int | range | None = None,
    graph: int | str = 0,
    weights: str = "keep",
    recipe: bool = False,
    brief: bool = False,
    run_on: Inputs | None = None,
    seed: int | None = None,
) -> Model | Recipe:
    """The part of a graph between named tensors, or else the operators with the numbers `op`, as a new model.

    Without `inputs` the part starts at the graph's inputs, and without `outputs` it ends at its outputs. `weights` and
    `brief` are as for `recover`; random weights also rename the part's ends that are inner tensors. A `recipe` of the
    first graph that keeps its weights gets the values that reach it when the whole model runs on `run_on`, or the seed.
    """
    from chef.passes.extraction import Cutter
    from chef.recipe.recover.cut_inputs import add_real_inputs

    whole = open_model(model, seed=seed)
    cutter = Cutter(whole.model, graph)
    has_real_inputs = recipe and weights == "keep" and cutter.number == 0
    if run_on is not None and not has_real_inputs:
        raise ChefError("inputs of the whole model are for a recipe of the first graph that keeps its weights")
    part = cutter.model_of(cut := cutter.choose(inputs, outputs, op))
    if weights == "random":
        from chef.recipe.recover.random_weights import rename_inner_ends

        rename_inner_ends(part, cut, whole.model)
    if not recipe:
        return part if weights == "keep" else build(recover(part, weights=weights))
    recovered = recover(part, weights=weights, brief=brief)
    if has_real_inputs:
        add_real_inputs(recovered, whole, cut, run_on)
    return recovered
