"""A Flex op whose rules and kernel are those of another op."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

from chef.arithmetics.common import fused_activation
from chef.errors import Invalid, Unsupported, shortened, suggest
from chef.formats import node_def
from chef.model.types import FLOAT16, FLOAT32, INT32, Array, Shape, TensorType
from chef.ops import registry
from chef.ops.base import Builtin, Kernel, Node, OpChef
from chef.ops.custom.tensorflow.twin import Source, Twin
from chef.ops.flex import PREFIX, Flex
from chef.ops.roles import Domain
from chef.schemas import tflite

# What an alias has in common with the op that it runs as.
_TRAITS = (
    "results", "accepts", "lead", "result_type", "moves_data", "elementwise", "exact", "stepwise", "reads_shapes_only",
    "rounds_by", "least_magnitude",
)  # fmt: skip
_TYPES = {str(kind): kind for kind in TensorType}
_OPTION_NAMES = {"N": "values_count", "num_split": "num_splits", "out_idx": "idx_out_type"}
# Attributes that no builtin has: those that change no result, and the values of others at which the two ops agree.
_WITHOUT_EFFECT = ("use_cudnn_on_gpu", "grad_a", "grad_b", "grad_x", "grad_y")
_AGREEING: dict[str, list[Any]] = {
    "data_format": ["NHWC", "NDHWC"],
    "explicit_paddings": [[]],
    "incompatible_shape_error": [True],
    "bad_indices_policy": ["", "DEFAULT", "ERROR"],
    "sorted": [True],
    "Truncate": [False],
}


class Alias(Flex):
    """`defaults` has its attributes, but for those that name a type or count tensors."""

    runs_as: OpChef
    defined_by = ()
    real_types = (FLOAT32,)  # its attributes name the type, so no precision may change it
    # The attribute that names the type of the last result, and TensorFlow's default for it.
    result_attribute: tuple[str, TensorType | None] | None = None
    count_attribute = ""  # how many of its variadic operands or results there are
    fixed_options: Mapping[str, Any] = {}  # of the builtin
    changes: Mapping[str, Any] = {}  # the members of the target in which TensorFlow's op differs
    widens = True  # TensorFlow's float16 result is the float32 one, rounded

    def __init__(
        self, name: str, target: str | OpChef = "", accepts: Sequence[TensorType] = (), typed: str = "T", **more: Any
    ) -> None:
        """`accepts` replaces the target's types. `typed` names each operand's type attribute, or has a "-"."""
        twin = copy.copy(target if isinstance(target, OpChef) else registry.by_full_name(target or name))
        vars(twin).update(more.get("changes", {}), accepts=accepts or twin.accepts, quantized=())
        traits = {trait: getattr(twin, trait) for trait in _TRAITS}
        traits["operands"] = [role._replace(channel_axis=None) for role in twin.roles if not role.optional]
        traits["type_attributes"] = {word: position for position, word in enumerate(typed.split()) if word != "-"}
        traits["__doc__"] = f"TensorFlow's {name}, which runs as {twin.name}. It takes no quantized tensor."
        super().__init__(PREFIX + name, runs_as=twin, **traits | more)

    def derive(self, op: Node) -> dict[str, Any]:
        found = dict(self.defaults)
        if self.result_attribute:
            name, default = self.result_attribute
            found[name] = str(op.declared_type(len(op.results) - 1) or default or op.input().type)
        if self.count_attribute:
            found[self.count_attribute] = len(op.results if self.results[-1][-1] == "*" else self.sources(op))
        return found | super().derive(op)

    def attributes(self, op: Node) -> dict[str, Any]:
        """All that it has, each of the right kind. Refuses those under which it is another function."""
        found = self.derive(op)
        for name, value in op.options.items():
            if name in found and not name.startswith(node_def.NODE):
                if not _is_like(value, found[name]):
                    raise Invalid(f"its {name} cannot be {shortened(repr(value), 40)}", option=name)
                if name in (*self.type_attributes, self.count_attribute) and value != found[name]:
                    raise Invalid(f"its {name} is {value}, and its tensors say {found[name]}", option=name)
                found[name] = value
            elif name in _AGREEING:
                if value not in _AGREEING[name]:
                    raise Unsupported(f"there is no kernel for its {name} of {shortened(repr(value), 40)}", option=name)
            elif name not in _WITHOUT_EFFECT and not name.startswith(("_", node_def.NODE)):
                raise Unsupported(f'chef knows no attribute "{name}" of it{suggest(name, found)}', option=name)
        return found

    def sources(self, op: Node) -> list[Source]:
        return [Source(op.input(position), position) for position in range(len(op.operands))]

    def builtin_options(self, op: Node, attributes: dict[str, Any]) -> dict[str, Any]:
        """Those that the target's table has under the same name, or a known other one."""
        fields, options = tflite.TABLES.get(self.runs_as.table or "", {}), dict(self.fixed_options)
        for attribute, value in attributes.items():
            if (name := _OPTION_NAMES.get(attribute, attribute)) not in fields:
                continue
            options[name] = tuple(value) if isinstance(value, list) else value
            if isinstance(value, str):
                options[name] = value.upper()
                if options[name] not in tflite.ENUMS[fields[name][1]]:
                    raise Unsupported(f"there is no kernel for its {attribute} of {value!r}", option=attribute)
        return options

    def twin(self, op: Node) -> Twin:
        target, options = self.runs_as, self.attributes(op)
        if target.code != "CUSTOM":
            options = (tflite.defaults(target.table) if target.table else {}) | self.builtin_options(op, options)
        if target.fuses_activation and op.input(self.lead).type.is_float:
            options[fused_activation.OPTION] = fused_activation.UNBOUNDED
        return Twin(op, target, self.sources(op), options)

    def types(self, op: Node) -> list[TensorType]:
        kinds = [self.result_type or op.input(self.lead).type] * len(op.results)
        if self.result_attribute:
            name = self.result_attribute[0]
            if (stated := self.attributes(op)[name]) not in _TYPES:
                raise Unsupported(f"there is no kernel for its {name} of {stated!r}", option=name)
            kinds[-1] = _TYPES[stated]
        return kinds

    def check(self, op: Node) -> None:
        if quantized := next((tensor for tensor in (*op.inputs, *op.outputs) if tensor.is_quantized), None):
            raise Unsupported(f"{quantized} is quantized, and TensorFlow knows nothing of its scale")
        if not self.widens and any(tensor.type == FLOAT16 for tensor in op.operator.tensors()):
            raise Unsupported("there is no kernel for float16")
        super().check(op)
        twin = self.twin(op)
        kinds = twin.chef.types(twin)
        if (kind := kinds if isinstance(kinds, TensorType) else kinds[-1]) != self.types(op)[-1]:
            raise Unsupported(f"there is a kernel only for a result of {kind}")
        twin.chef.check(twin)

    def shapes(self, op: Node) -> Shape | list[Shape]:
        return self.runs_as.shapes(self.twin(op))

    def prepare(self, op: Node) -> Kernel:
        twin = self.twin(op)
        kernel, absent = twin.chef.prepare(twin), [None] * (len(twin.chef.roles) - len(twin.operands))
        return lambda *operands: kernel(*twin.values(operands), *absent)

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array | None:
        twin = self.twin(op)
        return twin.chef.magnitudes(twin, twin.values(operands), result)

    def multiply_adds(self, op: Node) -> int:
        return self.runs_as.multiply_adds(self.twin(op))

    def domain(self, op: Node, position: int) -> Domain | None:
        if position >= len(self.sources(op)):
            return Domain(0, 0)  # an axis, which is an option of the builtin
        return self.runs_as.domain(self.twin(op), position)

    def as_builtin(self, op: Node) -> Builtin | None:
        twin = self.twin(op)
        if twin.chef.code == "CUSTOM":
            return twin.chef.as_builtin(twin)
        operands: list[Any] = [
            source.tensor if source.tensor in op.operands else twin.value(position)
            for position, source in enumerate(twin.sources)
        ]
        implied = twin.chef.implied_operands(twin)
        operands += [implied[role.name] for role in twin.chef.roles[len(operands) :] if role.name in implied]
        return Builtin(twin.chef.code, operands, self.builtin_options(op, self.attributes(op)), not self.changes)


def _is_like(value: Any, default: Any) -> bool:
    """Options hold integers in 32 bits."""
    if isinstance(default, list):
        return isinstance(value, list) and all(_is_like(item, 0) for item in value)
    return type(value) is type(default) and (not isinstance(value, int) or abs(value) <= INT32.range[1])
