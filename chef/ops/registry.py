"""Finds the OpChef of an operator, or of a name in a recipe."""

import json
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from chef.errors import ChefError
from chef.files import Bytes
from chef.formats.flatbuffer import flex
from chef.model import Operator
from chef.ops.base import OpChef
from chef.ops.flex import PREFIX, Flex
from chef.ops.roles import Role
from chef.schemas import tflite

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

_Chef = TypeVar("_Chef", bound=OpChef | type[OpChef])

_OPS = Path(__file__).parent
_FOLDERS = ("tflite", "stablehlo", "custom", "recipe_only")
# By loose name and code, the modules that define an op. It only saves imports: a name that it lacks imports all.
INDEX = _OPS / "index.json"

# What a builtin does whatever its kernel, and the passes must heed.
_EFFECTS = ("stepwise", "tells_shape", "requantizes", "densifies", "naming_options", "variable_access", "loops")

_builtin: dict[str, OpChef] = {}  # by code, recipe-only ones included
_custom: dict[str, OpChef] = {}  # by custom code
_named: dict[str, OpChef] = {}  # by loose spelling of name and code
_marked: dict[str, dict[str, OpChef]] = {}  # by code and name: what an operator is instead, if its options say so


def register(chef: _Chef) -> _Chef:
    """Add an op, or replace one. Decorates a subclass of OpChef, or takes an instance."""
    instance = chef if isinstance(chef, OpChef) else chef()
    if not type(instance).__module__.startswith("chef.ops."):
        _load_all()  # first, so that a user's op replaces ours and not the reverse
        for effect in _EFFECTS if (replaced := _builtin.get(instance.code)) else ():
            setattr(instance, effect, getattr(instance, effect) or getattr(replaced, effect))
    if instance.code == "CUSTOM":
        _custom[instance.name] = instance
    elif instance.marked_by:
        _marked.setdefault(instance.code, {})[instance.name] = _named[tflite.loosely(instance.name)] = instance
    else:
        _builtin[instance.code] = _named[tflite.loosely(instance.name)] = instance
        _named[tflite.loosely(instance.code)] = instance
    return chef


def declare(name: str, doc: str, operands: Sequence[str | Role] = ("input",), results: str = "output") -> None:
    """Add a builtin that recipes can build, with its options. It has no rules, and no pass touches it."""
    register(OpChef(name, __doc__=doc, operands=operands, results=(results,), accepts=(), side_effects=True))


@cache
def _index() -> dict[str, list[str]]:
    return json.loads(INDEX.read_bytes())


@lru_cache(maxsize=1024)
def _load(name: str, custom: bool = False) -> None:
    """A builtin does not pay for the custom op that has its name."""
    if not (families := _index().get(tflite.loosely(name))):
        _load_all()
    for family in families or ():
        if custom or not family.startswith("custom."):
            import_module(f"chef.ops.{family}")


@cache
def _load_all() -> None:
    for folder in _FOLDERS:
        for path in sorted((_OPS / folder).rglob("[a-z]*.py")):
            import_module(".".join(["chef.ops", *path.relative_to(_OPS).with_suffix("").parts]))
    for code in tflite.BUILTINS:
        if code not in _builtin and code != "CUSTOM":
            register(_opaque(code.title().replace("_", ""), code))


@cache
def _installed() -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group="chef.ops")}


def _load_custom(custom_code: str) -> None:
    """Another package's op is imported only once a model or a recipe names it. It replaces one of chef's."""
    _load(custom_code, custom=True)
    if _is_foreign(custom_code) or not (entry := _installed().get(custom_code)):
        return
    place = f'the entry point "{custom_code} = {entry.value}"'
    try:
        register(entry.load())
    except Exception as error:  # another package's code may fail in any way
        raise ChefError(f"{place} gives no op: {type(error).__name__}: {error}") from error
    if not _is_foreign(custom_code):
        raise ChefError(f"{place} gives an op with another name")


def _is_foreign(custom_code: str) -> bool:
    return custom_code in _custom and not _custom[custom_code].stock_name


@cache
def _opaque(name: str, code: str) -> OpChef:
    """An op that chef carries without knowing what it does."""
    kind = Flex if name.startswith(PREFIX) else OpChef
    return kind(name, code=code, operands=("inputs?*",), results=("outputs*",), accepts=(), side_effects=True)


def chef_of(operator: Operator) -> OpChef:
    if operator.code == "CUSTOM":
        return custom_chef(operator.custom_code, operator.custom_options)
    _load(operator.code)
    for marked in _marked.get(operator.code, {}).values():
        if marked.marked_by.items() <= (operator.options or {}).items():
            return marked
    return _builtin.get(operator.code) or _opaque(operator.code, operator.code)


def needs_lowering(operator: Operator) -> bool:
    """No file can hold it as it is."""
    return operator.layout != "NHWC" or chef_of(operator).recipe_only


def custom_chef(custom_code: str, payload: Bytes = b"") -> OpChef:
    """With a FlexBuffers map where chef's op has another form, it is someone else's op of that name."""
    _load_custom(custom_code)
    chef = _custom.get(custom_code)
    if not chef or (chef.has_own_payload and flex.is_map(payload) and not _can_read(chef, bytes(payload))):
        return _opaque(custom_code or "Custom", "CUSTOM")
    return chef


@lru_cache(maxsize=256)  # an operator's op is looked up far more often than its options are
def _can_read(chef: OpChef, payload: bytes) -> bool:
    return chef.decode_payload(payload) is not None


def find(name: str) -> OpChef | None:
    """By name or code, whatever the case and underscores. A builtin hides a custom op of the same name."""
    _load(name)
    loose = tflite.loosely(name)
    if chef := _named.get(loose):
        return chef
    number = re.fullmatch(r"(?i)builtin_?(-?\d{1,10})", name)  # newer than the schema
    if number and -128 <= int(number[1]) < 1 << 31:  # what the two opcode fields can hold
        code = f"BUILTIN_{int(number[1])}"
        return (
            find(known)
            if (known := tflite.names_by_number("BuiltinOperator").get(int(number[1])))
            else _opaque(code, code)
        )
    _load_custom(name)
    chef = next((chef for code, chef in _custom.items() if tflite.loosely(code) == loose), None)
    return chef or (custom_chef(name) if re.fullmatch(PREFIX + r"[A-Z_]\w*", name) else None)


def full_name(chef: OpChef) -> str:
    """A custom op may have a builtin's name."""
    return f"Custom/{chef.name}" if chef.code == "CUSTOM" else chef.name


def by_full_name(name: str) -> OpChef:
    kind, _, custom_code = name.partition("/")
    if not (chef := custom_chef(custom_code) if custom_code and kind.lower() == "custom" else find(name)):
        raise ChefError(f'there is no op "{name}"')
    return chef


def installed_chefs() -> list[OpChef]:
    """Those of other packages."""
    return [custom_chef(name) for name in sorted(_installed())]


def all_chefs() -> list[OpChef]:
    _load_all()
    marked = (chef for sharing in _marked.values() for chef in sharing.values())
    chefs = {*_builtin.values(), *marked, *_custom.values()}.difference(aliases())
    return sorted(chefs, key=lambda chef: (chef.name.lower(), chef.code == "CUSTOM"))


def aliases() -> list[Flex]:
    """The Flex ops that run as other ops."""
    _load_all()
    return [chef for _, chef in sorted(_custom.items()) if isinstance(chef, Flex) and chef.runs_as]
