"""Build TFLite test models from short recipes, recover recipes from models, and get their exact answers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from chef.api import build, cases, diff, extract, fixture, load, optimize, random_cases, recover, reduce, run
    from chef.errors import ChefError, ChefWarning, Invalid, Unsupported
    from chef.model import Model
    from chef.model.types import TensorType
    from chef.ops.base import OpChef
    from chef.ops.drawing import Draw, Instance, Operand
    from chef.ops.registry import register
    from chef.ops.roles import Domain
    from chef.ops.shrinking import Change
    from chef.passes.engine.transform import NodeTransform
    from chef.recipe.cases import Case
    from chef.recipe.recipe import Recipe
    from chef.runtime.runner import Runtime
    from chef.testing.backends.base import Backend
    from chef.testing.fixtures.fixture import Fixture

__all__ = [
    "Backend",
    "Case",
    "Change",
    "ChefError",
    "ChefWarning",
    "Domain",
    "Draw",
    "Fixture",
    "Instance",
    "Invalid",
    "Model",
    "NodeTransform",
    "OpChef",
    "Operand",
    "Recipe",
    "Runtime",
    "TensorType",
    "Unsupported",
    "build",
    "cases",
    "diff",
    "extract",
    "fixture",
    "load",
    "optimize",
    "random_cases",
    "recover",
    "reduce",
    "register",
    "run",
]

# Imported on first use, so that `chef --help` and pytest's start-up do not pay for NumPy.
_HOMES = {
    "Backend": "testing.backends.base",
    "Case": "recipe.cases",
    "Change": "ops.shrinking",
    "ChefError": "errors",
    "ChefWarning": "errors",
    "Domain": "ops.roles",
    "Draw": "ops.drawing",
    "Fixture": "testing.fixtures.fixture",
    "Instance": "ops.drawing",
    "Invalid": "errors",
    "Model": "model",
    "NodeTransform": "passes.engine.transform",
    "OpChef": "ops.base",
    "Operand": "ops.drawing",
    "Recipe": "recipe.recipe",
    "Runtime": "runtime.runner",
    "TensorType": "model.types",
    "Unsupported": "errors",
    "register": "ops.registry",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'chef' has no attribute '{name}'")
    return getattr(import_module(f"chef.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
