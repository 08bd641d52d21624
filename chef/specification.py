"""What each op computes in each arithmetic, from the docstrings of the code that computes it."""

import inspect
import textwrap
from collections.abc import Iterator
from functools import cache

from chef.arithmetics.base import Arithmetic
from chef.arithmetics.registry import ARITHMETICS, arithmetic_named
from chef.ops.base import OpChef

_FALLBACK = "xnnpack's fall-back"


def introduction(arithmetic: Arithmetic) -> list[str]:
    """Whose it is, and the terms that its entries use."""
    return [*map(_one_line, _text(arithmetic).split("\n\n"))]


def summary(chef: OpChef) -> str:
    """Look-alike ops are instances of one class, and may each have a text of their own."""
    return _text(chef).partition("\n\n")[0]


def formula(chef: OpChef) -> list[str]:
    """Paragraphs, of which the last names the upstream functions."""
    definitions = (getattr(chef, name) for name in chef.defined_by) if chef.has_kernel else ()
    texts = [_text(chef).partition("\n\n")[2], *(_text(each) for each in definitions if not _is_default(each))]
    paragraphs = dict.fromkeys(paragraph for text in texts for paragraph in text.split("\n\n") if paragraph)
    upstream = [paragraph for paragraph in paragraphs if paragraph.startswith("Upstream: ")]
    names = "; ".join(_one_line(each).removeprefix("Upstream: ").removesuffix(".") for each in upstream)
    others = [paragraph for paragraph in paragraphs if paragraph not in upstream]
    return [*others, textwrap.fill(f"Upstream: {names}.", 116)] if upstream else others


def shared_terms(chef: OpChef, arithmetic: Arithmetic | None = None) -> list[str]:
    """The paragraphs of `shared_rounding` that define what the op's formula uses. Requantizing uses rescaling."""
    used = " ".join(formula(chef))
    terms = ("rescale(", "requantize(") if "requantize(" in used else ("rescale(",) if "rescale(" in used else ()
    return [text.partition("\n\nUpstream: ")[0] for text in shared_rounding(arithmetic) if text.startswith(terms)]


def quirks(chef: OpChef) -> Iterator[str]:
    for quirk in dict.fromkeys(chef.quirks.values()):
        kinds = " and ".join(str(kind) for kind, own in chef.quirks.items() if own == quirk)
        yield f"In {kinds}, the reference {quirk}."


def departures(chef: OpChef) -> dict[str, list[str]]:
    """For each arithmetic, what it does in its own way, and not as the one that it builds on."""
    found = {label: [*map(_one_line, _own_texts(arithmetic, chef))] for label, arithmetic in arithmetics().items()}
    return {label: texts for label, texts in found.items() if texts}


def shared_rounding(arithmetic: Arithmetic | None = None) -> list[str]:
    """The steps that many definitions share: as the reference code has them, or as an arithmetic has changed them."""
    members = vars(type(arithmetic) if arithmetic else Arithmetic)
    methods = (members.get(name) for name in ("rescale", "rescale_fraction", "requantizer"))
    return [_text(method) for method in methods if method and not hasattr(method, "ops") and method.__doc__]


@cache
def arithmetics() -> dict[str, Arithmetic]:
    """By label. The kernels that XNNPACK falls back to are an arithmetic too, which no user can choose."""
    kinds = (kind for name in ARITHMETICS for kind in reversed(type(arithmetic_named(name)).__mro__))
    named = (kind for kind in dict.fromkeys(kinds) if issubclass(kind, Arithmetic) and "name" in vars(kind))
    return {kind.name if kind.name in ARITHMETICS else _FALLBACK: kind() for kind in named}


def _own_texts(arithmetic: Arithmetic, chef: OpChef) -> Iterator[str]:
    name, kind = chef.stock_name, type(arithmetic)
    base = next((each for each in arithmetics().values() if type(each) is kind.__base__), None)
    inherited = [*base.kernels.get(name, ()), *base.limits.get(name, ())] if base else []
    yield from shared_terms(chef, arithmetic)
    if "notes" in vars(kind):
        yield from arithmetic.notes(name)
    yield from (_text(method) for method in vars(kind).values() if name in getattr(method, "ops", ()))
    declared = (*arithmetic.kernels.get(name, ()), *arithmetic.limits.get(name, ()))
    yield from (_text(each.function) for each in declared if each not in inherited)
    gaps = {gap: outcome for gap, outcome in arithmetic.gaps.items() if not (base and gap in base.gaps)}
    for outcome in dict.fromkeys(gaps.values()):
        forms = [" with ".join(map(str, gap[1:])) for gap in gaps if gap[0] == chef.name and gaps[gap] == outcome]
        if forms := [form for form in forms if form.partition(" ")[0] in _taken(chef)]:
            yield f"Has no working kernel for {', '.join(forms)}, and would {outcome}."


def _taken(chef: OpChef) -> set[str]:
    return {*map(str, chef.accepts), *chef.drawn_precisions}


def _is_default(method: object) -> bool:
    return getattr(method, "__func__", None) is OpChef.definition


def _text(documented: object) -> str:
    return inspect.cleandoc(documented.__doc__ or "")


def _one_line(text: str) -> str:
    return " ".join(text.split())
