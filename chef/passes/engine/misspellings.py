"""Finds the names in a pass's `matches` that were meant for a builtin."""

from difflib import SequenceMatcher

from chef.errors import ChefError, closest, suggest
from chef.model import Model
from chef.ops import registry
from chef.passes.engine.transform import NodeTransform
from chef.schemas import tflite

_NEAR = 0.75  # "Rleu" is this like "ReLU"


def check_matches(transform: NodeTransform, model: Model) -> None:
    """Any other name may be the code of a custom op that this model lacks."""
    custom_codes = {operator.custom_code for operator in model.operators()}
    for name in transform.matches:
        if not isinstance(name, str):
            raise ChefError(f"the pass {transform.name} matches {name!r}, which is no name of an op")
        if name in custom_codes or name.startswith("Flex") or registry.find(name) or name.upper() == "CUSTOM":
            continue
        builtins = [chef for chef in registry.all_chefs() if chef.code in tflite.BUILTINS and chef.code != "CUSTOM"]
        spellings = {tflite.loosely(word): chef.name for chef in builtins for word in (chef.code, chef.name)}
        word = tflite.loosely(name)
        if (nearest := closest(word, spellings)) and _is_near_miss(word, nearest):
            problem = f'the pass {transform.name} matches "{name}", which is no builtin and no op of the model'
            raise ChefError(problem + suggest(nearest, [spellings[nearest]]))


def _is_near_miss(word: str, builtin: str) -> bool:
    if builtin in word and len(word) > len(builtin) + 1:
        return False  # custom ops are named so: MyGelu, FusedConv2D
    return builtin.startswith(word) or SequenceMatcher(None, builtin, word).ratio() >= _NEAR
