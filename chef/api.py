"""The public functions."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from chef.files import Bytes, PathLike
from chef.model.graph import Model
from chef.model.reader import read_model
from chef.model.types import Array
from chef.recipe.cases import Case, Params, RecipeLike, read_case, read_cases
from chef.recipe.opening import ModelLike, open_dish
from chef.recipe.recipe import Recipe
from chef.runtime.interface import Inputs

if TYPE_CHECKING:
    from chef.passes.pipeline import Pass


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


def load(source: PathLike | Bytes) -> Model:
    """Read a .tflite from a path or from bytes."""
    return read_model(source)


def recover(model: ModelLike, *, weights: str = "keep", brief: bool = False) -> Recipe:
    """The recipe that builds the model again.

    `weights="random"` puts seeded fillers in place of learned weights. `brief` leaves out what a build works out.
    """
    from chef.recipe.recovery import recover_recipe

    return recover_recipe(open_dish(model).model, weights, brief)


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

    dish = open_dish(model, seed=seed)
    if inputs is None or isinstance(inputs, Mapping):
        inputs = {**dish.test_inputs(signature), **(inputs or {})}
    return Runtime(dish.model, arithmetic=arithmetic, seed=dish.seed).run(inputs, signature=signature)


def optimize(model: ModelLike, passes: "Iterable[Pass] | None" = None, target: str = "tflite") -> Model:
    """A new model, rewritten by the passes, given as names or NodeTransforms, or by all of chef's own.

    The target "numpy" also fuses what only chef's runtime can run, so its result may not be saved.
    """
    from chef.passes import pipeline

    return pipeline.optimize(open_dish(model).model, passes, target)[0]
