"""Form: an op in one precision. Menu: the forms that a search may use."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from chef.errors import ChefError, quoted, suggest
from chef.model.types import FLOAT32, TensorType
from chef.ops import registry
from chef.ops.base import OpChef
from chef.ops.encodings import PRECISIONS
from chef.recipe.contents.operations import op_called
from chef.recipe.selection.profile import Profile
from chef.schemas.tflite import loosely


class Form(NamedTuple):
    chef: OpChef
    precision: str

    @property
    def type(self) -> TensorType:
        """Of the data."""
        return data_type(self.precision)

    @property
    def is_quantized(self) -> bool:
        return self.type.is_integer and self.type in self.chef.real_types

    @property
    def name(self) -> tuple[str, str]:
        """Stands for it in another process."""
        return registry.full_name(self.chef), self.precision


def data_type(precision: str) -> TensorType:
    return PRECISIONS.get(precision) or TensorType(precision.upper())


class Menu:
    """Of the ops and precisions that are named, or of all, what can be drawn and what the profile claims."""

    def __init__(self, ops: Sequence[str] = (), precisions: Sequence[str] = (), profile: Profile | None = None) -> None:
        self.profile = profile
        self.precisions = [*map(_precision, precisions)]
        named = [*map(_drawable, ops)]
        claimed = [registry.by_full_name(name) for name, _ in (profile and profile.ops) or ()]
        chefs = dict.fromkeys(named or [*registry.all_chefs(), *claimed, *registry.installed_chefs()])
        self.all_forms = [Form(chef, p) for chef in chefs for p in chef.drawn_precisions if self._is_claimed(chef, p)]
        self.forms = [form for form in self.all_forms if not self.precisions or form.precision in self.precisions]
        if not self.forms:
            raise ChefError(self._why_empty(named))
        self._by_precision: dict[str, list[Form]] = defaultdict(list)
        for form in self.forms:
            self._by_precision[form.precision].append(form)
        self._in_graph: dict[tuple[str, object], list[Form]] = {}
        self._companions: dict[str, list[Form]] = {}
        self._by_name = {form.name: form for form in self.all_forms}

    def form(self, op: str, precision: str) -> Form | None:
        return self._by_name.get((op, precision))

    def in_graph(self, precision: str, kind: Callable[[OpChef], bool] | None = None) -> list[Form]:
        if (precision, kind) not in self._in_graph:
            self._in_graph[precision, kind] = [form for form in self._beside(precision) if not kind or kind(form.chef)]
        return self._in_graph[precision, kind]

    def _beside(self, precision: str) -> list[Form]:
        """Beside ops with narrow weights, those that have no such form stay in float32."""
        own = self._by_precision.get(precision, [])
        if precision == "float32" or data_type(precision) != FLOAT32:
            return own
        narrow = {form.chef for form in own}
        return own + [form for form in self.all_forms if form.precision == "float32" and form.chef not in narrow]

    def companions(self, precision: str) -> list[Form]:
        """For the graphs that an op calls: of all ops, also those that were not named."""
        if precision not in self._companions:
            own = "float32" if data_type(precision) == FLOAT32 else precision
            chefs = (chef for chef in registry.all_chefs() if chef.code != "CUSTOM" and own in chef.drawn_precisions)
            self._companions[precision] = [Form(chef, own) for chef in chefs if self._is_claimed(chef, own)]
        return self._companions[precision]

    def _is_claimed(self, chef: OpChef, precision: str) -> bool:
        claim = self.profile.claim_of(chef) if self.profile else None
        return not self.profile or (claim is not None and precision in (claim.precisions or [precision]))

    def _why_empty(self, named: Iterable[OpChef]) -> str:
        forms = "; ".join(f"{chef.name} has {', '.join(chef.drawn_precisions)}" for chef in named)
        if self.profile and not self.all_forms:
            return f"{self.profile.path}: the profile claims nothing that can be drawn{' of these ops' * bool(forms)}"
        within = f" within the profile {self.profile.path}" if self.profile else ""
        return f"no op can be drawn in {' or '.join(self.precisions)}{within}{'; ' * bool(forms)}{forms}"


def _drawable(name: str) -> OpChef:
    chef = registry.by_full_name(name) if "/" in name else op_called(name)
    if not chef.drawn_precisions:
        cause = "its OpChef has no `draw`" if chef.has_kernel and not chef.recipe_only else "no model can run it"
        raise ChefError(f"the op {chef.name} cannot be drawn: {cause}")
    return chef


def _precision(text: str) -> str:
    names = {loosely(name): name for name in (*PRECISIONS, *map(str, TensorType))}
    if loosely(text) not in names:
        raise ChefError(f"there is no precision {quoted(text)}{suggest(text, PRECISIONS)}")
    return names[loosely(text)]
