"""OpChef, which is all that chef knows about one op, and Node, which is an operator as its OpChef sees it.

docs/runtime.md lists the members that are stable. The others are internal, and change without notice.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

import numpy as np

from chef import limits
from chef.arithmetics.base import Arithmetic
from chef.arithmetics.registry import arithmetic_named
from chef.arithmetics.view import Parameters
from chef.errors import Invalid, Unsupported, WarningCode
from chef.files import Bytes
from chef.formats.flatbuffer import flex
from chef.model import Model, Operator, Quantization, Subgraph, Tensor
from chef.model.small_floats import SMALL_FLOATS
from chef.model.types import BOOL, FLOAT32, INT8, INT16, INT32, INT64, UINT8, Array, Shape, TensorType
from chef.ops.drawing import Draw, Instance
from chef.ops.encodings import PRECISIONS, REAL_TYPES, SYMMETRIC, Encoding, Encodings, Groups
from chef.ops.roles import Domain, Role
from chef.ops.shrinking import Change
from chef.schemas import tflite

if TYPE_CHECKING:
    from chef.schemas.messages import Operation

_CODES = {tflite.loosely(code): code for code in tflite.BUILTINS}
_TABLES = {tflite.loosely(table): table for table in tflite.OPTION_TABLES}

# Takes an array for each operand (None for an absent one) and returns the result, or a sequence of results.
Kernel = Callable[..., Any]
Operand = int | str


class NotKnown(Exception):
    """A rule or kernel asked for a value that only a run can tell. The runtime asks again when it has it."""


class Machine(Protocol):
    """What a kernel may ask of the runtime."""

    arithmetic: Arithmetic
    fast: bool  # else the definitions run alone
    seed: int
    has_ended: bool  # an op that `may_end_run` sets it, and the later operators of its graph then do not run
    # Variables, tables and generators, by keys of the kernels' choice. Emptied by `reset`, so look up at each call.
    resources: dict[Hashable, Any]
    # In a calibration: gets the results of called graphs, and from kernels what no operand or result shows.
    observer: Callable[[Tensor, Array], None] | None

    def subgraph(self, number: int, also_given: Sequence[Tensor] = ()) -> Callable[[Sequence[Array]], list[Array]]:
        """A function that runs a subgraph on inputs of any shape. Its constants `also_given` are further inputs."""

    def subgraph_outputs(self, number: int, shapes: Sequence[Shape]) -> list[Tensor]:
        """Prepare a subgraph for inputs of these shapes, and give its outputs as inferred."""

    def count_turn(self) -> None:
        """Call before each turn of a loop. All the loops of one run share one limit."""


class Context(Protocol):
    """What `OpChef.build` and `OpChef.recover` are given."""

    chefop: "Operation"  # the recipe's operation
    tflop: Operator  # the model's operator
    tflchef: bool  # unset fields mean what they mean to tflchef

    def build_options(self) -> None:
        """Copy the options from `chefop` to `tflop`: a builtin's by the schema, a custom op's as they are stated."""

    def recover_options(self) -> None:
        """Copy the options from `tflop` to `chefop`, by the schema."""


class Certainties(Protocol):
    """What holds in every run, whatever the tensors declare. None stands for what is not known."""

    def values(self, tensor: Tensor | None) -> Array | None: ...
    def sizes(self, tensor: Tensor) -> Shape | None: ...


class Builtin(NamedTuple):
    """The builtin operator that computes the result of a custom one."""

    code: str
    operands: Sequence[Tensor | Array | None]  # an array stands for a new constant
    options: Mapping[str, Any] = {}  # those that differ from the schema's defaults
    is_exact: bool = True  # else it may treat NaN or an infinity in another way


class Node:
    """Operands are named by role or position. Their shapes are sizes, never -1.

    Results are as declared while `types` and `shapes` run, and as inferred afterwards.
    """

    def __init__(
        self, chef: "OpChef", operator: Operator, model: Model, machine: Machine | None, options: dict[str, Any]
    ) -> None:
        self.chef = chef
        self.operator = operator
        self.model = model
        self.operands = list(operator.inputs)
        self.results = list(operator.outputs)
        self.untyped: Collection[Tensor | None] = ()  # results whose type a recipe left to inference
        self.consulted: dict[int, Array] = {}  # by position, the values asked for that are not stored constants
        self.warnings: dict[str, WarningCode] = {}
        # What a rule found out about the graph. A caller that asks of each operator in turn may pass it along.
        self.memo: dict[Hashable, Any] = {}
        self.known: Mapping[Tensor, Array] = {}  # the values of operands that are no stored constants
        self._machine = machine
        self.arithmetic = machine.arithmetic if machine else arithmetic_named("litert")
        self.options = options

    def seeing(self, operands: Sequence[Tensor | None], known: Mapping[Tensor, Array]) -> "Node":
        """The same operator on other operands. Its warnings join this node's."""
        view = Node(self.chef, self.operator, self.model, self._machine, self.options)
        view.operands, view.known, view.results, view.untyped = list(operands), known, self.results, self.untyped
        view.warnings, view.memo, view.arithmetic = self.warnings, self.memo, self.arithmetic
        return view

    def position(self, operand: Operand) -> int:
        return operand if isinstance(operand, int) else self.chef.positions[operand]

    def optional(self, operand: Operand) -> Tensor | None:
        position = self.position(operand)
        return self.operands[position] if position < len(self.operands) else None

    def input(self, operand: Operand = 0) -> Tensor:
        if (tensor := self.optional(operand)) is None:
            raise Invalid(f"its operand {self.chef.role(self.position(operand)).name} is absent", operand=operand)
        return tensor

    @property
    def inputs(self) -> list[Tensor]:
        """The operands that are present."""
        return [tensor for tensor in self.operands if tensor is not None]

    def output(self, position: int = 0) -> Tensor:
        if position >= len(self.results) or (tensor := self.results[position]) is None:
            raise Invalid(f"its result {position} is absent")
        return tensor

    @property
    def outputs(self) -> list[Tensor]:
        return [self.output(position) for position in range(len(self.results))]

    def declared_type(self, position: int = 0) -> TensorType | None:
        """For ops, such as Quantize, whose result type is a choice. None if the recipe made none."""
        tensor = self.output(position)
        return None if tensor in self.untyped else tensor.type

    def require_type(self, operand: Operand, *kinds: TensorType) -> None:
        """For an operand that is present."""
        if (tensor := self.optional(operand)) and tensor.type not in kinds:
            raise Invalid(f"{tensor} must be {' or '.join(map(str, kinds))}", operand=operand)

    def value(self, operand: Operand) -> Array:
        """An operand's values, dense and unpacked.

        Ask freely, also for weights. If they are not constant, the runtime prepares the op when it has them,
        and again whenever they change.
        """
        tensor = self.input(operand)
        if tensor in self.known:
            if (position := self.position(operand)) not in self.consulted:
                # The kernel may keep it, and a caller may write to its own array after the run.
                value = self.known[tensor]
                self.consulted[position] = value.copy() if value.flags.writeable else value
            return self.consulted[position]
        if tensor.is_constant or not tensor.size:
            return tensor.values()
        raise NotKnown

    def integers(self, operand: Operand) -> list[int]:
        """The values of an axis, shape or size operand, flat."""
        if not self.input(operand).type.is_integer:
            raise Invalid(f"{self.input(operand)} must hold integers", operand=operand)
        self.length(operand)
        return self.value(operand).ravel().tolist()

    def length(self, operand: Operand) -> int:
        """How many values an axis, shape or size operand has."""
        if (tensor := self.input(operand)).size > max(limits.SETTING_VALUES, len(self.results)):
            raise limits.exceeded("axes and sizes", limits.SETTING_VALUES, str(tensor))
        return tensor.size

    def subgraph(self, number: int) -> Subgraph:
        if not 0 <= number < len(self.model.subgraphs):
            raise Invalid(f"it calls graph {number}, and the model has {len(self.model.subgraphs)}")
        return self.model.subgraphs[number]

    @property
    def has_machine(self) -> bool:
        """True in a runtime, false in a build."""
        return self._machine is not None

    @property
    def machine(self) -> Machine:
        """In `prepare` and in kernels."""
        if self._machine is None:
            raise NotKnown
        return self._machine

    def warn(self, message: str, code: WarningCode = "quirk") -> None:
        """Say that the op runs, but not as its author may expect."""
        self.warnings.setdefault(message, code)

    @contextmanager
    def warning_of_failure(self) -> Iterator[None]:
        """Around a check that the kernel makes too. The model still builds, as a test of a runtime's error path."""
        try:
            yield
        except Invalid as error:
            self.warn(f"no run can succeed: {error}", "wrong")


class OpChef:
    """Subclass it, state what differs from these defaults, and `register` the class.

    The rules run in the order `types`, `check`, `shapes`, `prepare`. They raise `Invalid` for what has no meaning
    and `Unsupported` for what has no kernel, and say what is wrong; the caller adds where.
    """

    name: str  # in recipes; default: the class's name
    code: str  # the BuiltinOperator; default: the one that `name` spells, else CUSTOM with `name` as its custom code
    table: str | None  # of options; default: the one named after the op, if the schema has it
    # For an op that shares its code with another, and has other operands: the options that tell it apart.
    marked_by: dict[str, Any] = {}
    # No file can hold it. It is a `RecipeOnly`, which a build asks to `lower` itself to builtins.
    recipe_only = False

    operands: Sequence[str | Role] = ("input",)
    results: Sequence[str] = ("output",)  # "outputs*" stands for any number

    # The methods whose docstrings are its formula in the specification.
    defined_by: Sequence[str] = ("definition",)

    # Options that a recipe leaves out, where neither tflchef's default nor the schema's is what a person means.
    defaults: dict[str, Any] = {}
    # Converters write no table for it unless an option is set.
    omits_empty_table = False
    # The options that `derive` works out.
    derived: Sequence[str] = ()

    # The types of the operand `lead` that have a kernel; empty: all. If float32 is here and float16 is not, the
    # runtime computes float16 in float32.
    accepts: Sequence[TensorType] = (FLOAT32,)
    lead: int = 0
    # By role, the types that other operands may have. `check` refuses the rest.
    operand_types: Mapping[str, Sequence[TensorType]] = {}
    # Of every result, where that is not the type of the operand `lead`.
    result_type: TensorType | None = None
    # The stock kernel overwrites the type that its result declares, and so converters may declare another.
    retypes_result = False
    # By the type of the operand `lead`: the version, where it is not 1; the result's scale and zero point, if fixed.
    versions: Mapping[TensorType, int] = {}
    fixed: Mapping[TensorType, tuple[float, int]] = {}
    # The results hold values of the data operands, unchanged, and so have their quantization.
    moves_data = False
    # The result holds the same real numbers as the operand, in another type.
    converts = False
    # It converts by the scales and zero points, where a cast takes values as they are stored.
    requantizes = False
    # The result is a sparse constant, made dense.
    densifies = False
    # The quantized forms need the data operands and the results to share scale and zero point.
    shares_quantization = False
    # Every result element depends on the operand elements at its own place alone, after broadcasting.
    elementwise = False
    # The operands that are images, which `layout: NCHW` transposes along with the first result.
    images: Sequence[str] = ()
    # It has or uses state, or calls a graph that may: it is never folded, merged or removed.
    side_effects = False
    may_end_run = False
    # Outside a runtime, `shapes` gives a likely answer, which a run may overturn. In one, it says -1 unless it is sure.
    shapes_may_change = False
    # Of an op that runs other graphs: the operands from this one on are their inputs.
    first_argument: int | None = None
    # The kernel reads the shapes of its operands and not their values.
    reads_shapes_only = False
    # The result describes the shape of the operand.
    tells_shape = False
    # It runs its graphs again and again, and the first of them says whether to go on.
    loops = False
    # Of an op that gives the handle of a variable or a table: the options that say which.
    naming_options: Sequence[str] = ()
    # What it does to the variable whose handle is its first operand.
    variable_access: Literal["read", "write"] | None = None

    # The result has the operand's elements in their order, in another shape.
    reshapes = False
    # Every runtime gives the same floats, as it does for the ops that move data.
    exact = False
    # The smallest change to a float operand can move the result by a whole step.
    stepwise = False
    # Its kernels clamp the result by the fused activation. Some other ops have the option all the same.
    fuses_activation = False
    # chef's runtime can apply it in the workload of the operator before it, and stock kernels cannot.
    runs_as_epilogue = False
    # The result is the operand, held between these real numbers.
    interval: tuple[float, float] | None = None
    # Its version 1 is as old as the first runtime version that a model can ask for.
    in_first_runtime = False

    # What the rounding error of each float result is a share of. "terms": it is a sum of operands or of products.
    # "result": itself, as for all ops that are elementwise or move data. `magnitudes` can say more.
    rounds_by: Literal["result", "terms"] | None = None
    # Its float results are rounded like numbers of at least this size, as 1 - exp(x) is where x is near 0.
    least_magnitude = 0.0
    # The reference adds so many floats in order that equal ones drift from their sum, and the fast path does not.
    may_drift = False
    # Its quantized kernels fill a table from a function that C libraries round in different ways, such as tanhf.
    tabulates_libm = False
    # Its hybrid kernels quantize the state that they have computed, whose last bit can so move it by a whole step.
    requantizes_state = False
    # By the type of the operand `lead`, how the stock kernels stray from the function that the op stands for.
    quirks: Mapping[TensorType, str] = {}

    # The rest is for `precision`. There is a kernel for int8 weights beside float32 values.
    hybrid = False
    # The integer kernels take a stored 0 for zero, whatever the zero point of their data.
    needs_symmetry = False
    # The names of the tensors that the integer forms read scales from. The float kernel reports their values.
    intermediates: Sequence[str] = ()

    # How often random cases have it, beside other ops. More for one that backends tune, or that has many forms.
    frequency = 1.0

    def __init__(self, name: str | None = None, **attributes: Any) -> None:
        """Look-alike ops are instances of one class, each with its own name and attributes."""
        vars(self).update(attributes)
        self.name = name or getattr(self, "name", type(self).__name__)
        loose = tflite.loosely(self.name)
        self.code = getattr(self, "code", _CODES.get(loose, "CUSTOM"))
        self.table = getattr(self, "table", None if self.code == "CUSTOM" else _TABLES.get(loose + "options"))

    @cached_property
    def roles(self) -> tuple[Role, ...]:
        return tuple(map(Role.parse, self.operands))

    @cached_property
    def positions(self) -> dict[str, int]:
        return {role.name: position for position, role in enumerate(self.roles)}

    @cached_property
    def least_counts(self) -> tuple[int, int]:
        """Of operands, and of results."""
        operands = max((position + 1 for position, role in enumerate(self.roles) if not role.optional), default=0)
        return operands, sum(name[-1] not in "?*" for name in self.results)

    def role(self, position: int) -> Role:
        if position < len(self.roles):
            return self.roles[position]
        return self.roles[-1] if self.roles and self.roles[-1].variadic else Role(f"input{position}")

    def role_in(self, op: Node, position: int) -> Role:
        """For an op whose operands after the variadic ones have a role of their own."""
        return self.role(position)

    @cached_property
    def clamps(self) -> bool:
        """The result is the operand, held between two bounds."""
        return self.interval is not None

    @property
    def has_kernel(self) -> bool:
        return type(self).definition is not OpChef.definition or type(self).prepare is not OpChef.prepare

    @cached_property
    def stock_name(self) -> str:
        """By which arithmetics and fast paths know it. A user's op has none, also if it replaces a builtin."""
        if not type(self).__module__.startswith("chef.ops."):
            return ""
        return f"Custom/{self.name}" if self.code == "CUSTOM" else self.name

    @property
    def has_rules(self) -> bool:
        return self.has_kernel or type(self).shapes is not OpChef.shapes

    @cached_property
    def real_types(self) -> Sequence[TensorType]:
        """The types in which it works on real numbers. State them where `accepts` also has types for plain integers."""
        accepts = self.accepts or REAL_TYPES
        if not self.has_kernel or FLOAT32 not in accepts:
            return (FLOAT32,)
        usable = (kind for kind in REAL_TYPES if not (kind == UINT8 and self.needs_symmetry))
        return [kind for kind in usable if kind.is_float or kind in accepts]

    @cached_property
    def precisions(self) -> list[str]:
        """The values of `precision` that it has a form for."""
        has_weights = self.has_kernel and any(role.kind == "weights" for role in self.roles)
        for_weights = {"int8-weights": self.hybrid, "float16-weights": has_weights}
        return [name for name, kind in PRECISIONS.items() if for_weights.get(name, kind in self.real_types)]

    @cached_property
    def drawn_precisions(self) -> Sequence[str]:
        """Those that `draw` is called with: its `precisions`, and the other types that a Python backend can pass."""
        if type(self).draw is OpChef.draw:
            return []
        real = self.precisions if FLOAT32 in self.accepts or not self.accepts else []
        passed = (kind for kind in self.accepts or (INT32, INT64, BOOL) if kind.bits >= 8 and kind not in SMALL_FLOATS)
        return list(dict.fromkeys([*real, *map(str, passed)]))

    def types(self, op: Node) -> TensorType | Sequence[TensorType]:
        """The type of every result, or of each. Uses no shapes or values: they may be unknown yet."""
        return self.result_type or op.input(self.lead).type

    def check(self, op: Node) -> None:
        """Refuse the forms that have no kernel. Cheap, since every build calls it, and without shapes or values."""
        for name, allowed in self.operand_types.items():
            op.require_type(name, *allowed)
        if self.accepts and self.roles and (lead := op.input(self.lead)).type not in self.accepts:
            kinds = ", ".join(map(str, self.accepts))
            raise Unsupported(f"there is no kernel for {lead}; {self.name} takes {kinds}", operand=self.lead)

    def shapes(self, op: Node) -> Shape | list[Shape]:
        """The shape of every result (a tuple), or of each (a list). -1 is a size that depends on the data."""
        return op.input(self.lead).shape

    def version(self, op: Node) -> int:
        """The lowest version that LiteRT's converter would give the op."""
        return self.versions.get(op.input(self.lead).type, 1) if self.versions else 1

    def definition(self, op: Node, *operands: Any, **_: Any) -> Any:
        """From an array for each operand, or None for an absent one, to the result or a list of them.

        An op's own docstring has the formula, and after "Upstream:" the function that it follows. It leaves its
        operands as they are, but for state, and returns no array that it will write to again.
        """
        raise Unsupported("chef has no kernel for it")

    def lack_of_kernel(self, operator: Operator) -> str:
        """What a run says of an op that has none."""
        return "chef has no kernel for it"

    def prepare(self, op: Node) -> Kernel:
        """The function that computes the operator. Override it to refuse, before any run, what has no kernel."""
        return partial(self.definition, op)

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array | None:
        """For each element of a float result, the size of the numbers that its rounding errors are shares of.

        None if the op cannot tell. An op that rounds by its terms is not asked.
        """
        hands_on = self.moves_data or self.shares_quantization or self.first_argument is not None
        return np.abs(result) if self.rounds_by == "result" or self.elementwise or hands_on else None

    def unwritten(self, op: Node, results: Sequence[Array]) -> Array | None:
        """Where stock kernels leave the first result as its memory was. Tests accept whatever follows from that."""
        return None

    def true_kernel(self, op: Node) -> Kernel:
        """For float operands, the function that the op stands for, without its `quirks`."""
        return self.prepare(op)

    def derive(self, op: Node) -> dict[str, Any]:
        """The options that follow from the operands and results, for those that a recipe leaves out."""
        return {}

    def implied_operands(self, op: Node) -> Mapping[str, Array | None]:
        """By role, the trailing operands that a recipe may omit and LiteRT needs listed: constants, or None."""
        return {}

    def quantization(self, op: Node, position: int) -> Quantization | None:
        """The parameters that a result must have, where the op or its operands fix them."""
        if self.fixed and (pair := self.fixed.get(op.input(self.lead).type)):
            return Quantization.of(*pair)
        return op.input(self.lead).quant if self.moves_data or self.shares_quantization else None

    def encodings(self, op: Node, kind: TensorType) -> Encodings:
        """How the float32 operator's tensors are stored when its data is `kind`, where that is not simply as `kind`.

        With float32, the weights of the hybrid form. These defaults are those of TFLite's quantization specification.
        """
        found = dict.fromkeys(self.real_data(op), SYMMETRIC) if self.needs_symmetry else {}
        for role, tensor in zip(self.roles, op.operands):
            if tensor and role.kind == "weights":
                found[tensor] = Encoding(UINT8) if kind == UINT8 else Encoding(INT8, True, role.channel_axis)
            elif tensor and role.kind == "bias" and kind.is_integer:
                weights = next(op.input(other.name) for other in self.roles if other.kind == "weights")
                found[tensor] = Encoding(INT64 if kind == INT16 else INT32, factors=(op.input(self.lead), weights))
        return found

    def sharing(self, op: Node) -> Groups:
        """The tensors of the float32 operator that get the same scale and zero point."""
        return [self.real_data(op)] if self.moves_data or self.shares_quantization else []

    def real_data(self, op: Node) -> list[Tensor]:
        operands = (tensor for position, tensor in enumerate(op.operands) if self.role(position).kind != "setting")
        return [tensor for tensor in (*operands, *op.results) if tensor and tensor.type == FLOAT32]

    def domain(self, op: Node, position: int) -> Domain | None:
        """The valid values of an operand, where not all are."""
        return None

    def is_identity(self, op: Node, certain: Certainties) -> bool:
        """Whether its only result is the operand `lead` in every run, but for quantization and a fused activation."""
        return False

    def multiply_adds(self, op: Node) -> int:
        """How many one run takes, for ops that are sums of products."""
        return 0

    def terms_per_result(self, op: Node) -> int:
        """Of a sum whose terms are products, or are shared between results."""
        return self.multiply_adds(op) // max(op.output().size, 1)

    def kernel_parameters(self, op: Node) -> Parameters:
        """What a test of a hand-written kernel needs besides operands and options: padding, multipliers, bounds."""
        return {}

    def draw(self, draw: Draw) -> Instance:
        """Any valid use in `draw.precision`, so that all options and forms occur. Without it, the op is not fuzzed.

        The generator tries again if a rule refuses the instance or warns of it, or if its results are dull.
        """
        raise NotImplementedError

    def shrink(self, op: Node) -> Iterable[Change]:
        """Steps to a smaller or plainer operator, the boldest first. The rules may refuse some.

        For those that take knowledge of the op: the reducer itself cuts axes of equal size, resets options, drops
        optional operands and lowers settings.
        """
        return ()

    def refit(self, op: Node, before: Node) -> Iterable[Change]:
        """Ways to mend an operator whose operands have shrunk. `before` has them as they were."""
        return ()

    def as_builtin(self, op: Node) -> Builtin | None:
        """What `custom-to-builtin` may put in its place. Raise `Unsupported` to say why this form has none."""
        return None

    def decode_payload(self, payload: Bytes) -> dict[str, Any] | None:
        """A custom op's options. None if the payload is not of its form."""
        return flex.decode(payload)

    def encode_payload(self, options: Mapping[str, Any]) -> bytes:
        """The reverse, for any mapping that a recipe states. Raise `Invalid` for one that the form cannot hold."""
        return flex.encode(options)

    @property
    def has_own_payload(self) -> bool:
        """Its payload is no FlexBuffers map, and is written also where no option is stated."""
        return type(self).encode_payload is not OpChef.encode_payload

    def build(self, ctx: Context) -> None:
        """Set the options of `ctx.tflop` from `ctx.chefop`."""
        ctx.build_options()

    def recover(self, ctx: Context) -> None:
        """Set the options of `ctx.chefop` from `ctx.tflop`."""
        ctx.recover_options()

    def __repr__(self) -> str:
        return f"<OpChef {self.name}>"
