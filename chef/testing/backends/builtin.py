"""The backends that come with chef. They run in a worker, whose standard error is a file."""

import os
import platform
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from chef.arithmetics.common.gaps import Gaps
from chef.arithmetics.registry import arithmetic_named
from chef.errors import ChefError, Unsupported, Untestable
from chef.formats.tflite.reader import read_model
from chef.model import Model, Operator, Subgraph, Tensor
from chef.model.packing import pack, unpack
from chef.model.small_floats import SMALL_FLOATS
from chef.model.types import STRING, UINT16, Array, TensorType
from chef.ops.registry import chef_of
from chef.processes.programs import read_log
from chef.runtime.interface import interface
from chef.runtime.runner import Runtime
from chef.testing.backends.base import HYBRID_SHARE, Backend

Runs = list[list[Array]]

# Many kernels look at their types only when they run. Their other complaints then are failures.
_REFUSAL = re.compile(
    r"(?i)(not|n't) (\w+ )?(support|implement)|unsupported|only.* support|support.* only"
    r"|input->type != |type is \d+, requires"
    # Behind a result whose size varies, LiteRT prepares an operator only in the run.
    r"|unresolved custom op|failed to prepare"
)
# The delegate had claimed these operators, and LiteRT has no way back to its own kernels.
_DELEGATE_FAILS = re.compile(r"Delegate\w*\) failed to|failed to (create|reshape|setup) XNNPACK", re.IGNORECASE)
# In NumPy's words, what the processors of the two arithmetics have. On older ones, some kernels round in other ways.
_MATCHED_CPUS = {"AVX2", "X86_V3", "ASIMDDP"}
_CHATTER = re.compile(
    r"^(INFO|WARNING|Warning|[IW]0000|===|└ Could not load|└ Some ops|No operations will|\s+at |third_party).*"
    r"|.*Following operations are not.*|See instructions: \S+|ERROR: |\[\S+:\d+\]|└"
    r"|(?<=for input 1), got -?\d+"  # TFLM's Fill prints an address for the type, another in each process
)


@contextmanager
def _refusing(always: bool = True) -> Iterator[None]:
    """Turns a runtime's error into a skip: always, or if it says that something is not supported.

    A delegate that fails has not refused.
    """
    try:
        yield
    except (RuntimeError, ValueError) as error:
        with os.fdopen(os.dup(2), "rb") as log:
            printed = f"{read_log(log)}\n{error}".replace("Node number", "\nNode number")  # LiteRT runs them together
        lines = [_CHATTER.sub("", line).strip() for line in printed.splitlines()]
        said = " ".join(filter(None, dict.fromkeys(lines)))
        if _DELEGATE_FAILS.search(said):
            raise ChefError(f"it takes the model, and then fails: {said}") from None
        raise (Unsupported if always or _REFUSAL.search(said) else ChefError)(said or str(error)) from None


def _require_plain_ends(model: Model, lacking: Collection[TensorType] = ()) -> None:
    ends = interface(model)
    for tensor in (*ends.inputs.values(), *ends.outputs.values()):
        if tensor.type.bits < 8 or tensor.type.is_opaque or tensor.type in (*SMALL_FLOATS, *lacking):
            raise Untestable(f"its Python interface cannot pass {tensor.type} values")


def _refuse_gaps(model: Model, gaps: Gaps) -> None:
    for operator in model.operators():
        form = (chef_of(operator).name, *(tensor.type for tensor in operator.inputs if tensor))
        for gap, outcome in gaps.items():
            if gap == form[: len(gap)]:
                kinds = " with ".join(map(str, gap[1:]))
                raise Unsupported(f"its {gap[0]} has no working kernel for {kinds}, and would {outcome}")


class NumPy(Backend):
    """chef's own runtime, on the model as it is written to a file."""

    arithmetic = "litert"

    def run(self, model: bytes, samples: Runs) -> Runs:
        runtime = Runtime(read_model(model))
        return [list(runtime.run(inputs).values()) for inputs in samples]


class Interpreter(Backend):
    """LiteRT's, with the kernels of one resolver and the GenAI ops."""

    resolver: str
    gaps = arithmetic_named("litert").gaps

    def __init__(self) -> None:
        from ai_edge_litert import interpreter, pywrap_genai_ops

        self.library, self.registerers = interpreter, [pywrap_genai_ops.GenAIOpsRegisterer]

    def run(self, model: bytes, samples: Runs) -> Runs:
        _require_plain_ends(parsed := read_model(model))
        _refuse_gaps(parsed, self.gaps)
        resolver = self.library.OpResolverType[self.resolver]
        with _refusing():
            interpreter = self.library.InterpreterWithCustomOps(
                self.registerers, model_content=model, experimental_op_resolver_type=resolver
            )
        runs: Runs = []
        for inputs in samples:
            fed = list(zip(interpreter.get_input_details(), inputs))
            resized = [(detail, value) for detail, value in fed if tuple(detail["shape"]) != value.shape]
            with _refusing():
                for detail, value in resized:
                    interpreter.resize_tensor_input(detail["index"], value.shape)
                if resized or not runs:
                    interpreter.allocate_tensors()
            self.check_placement(interpreter)
            with _refusing(always=False):
                for detail, value in fed:
                    # Of a lone string in an array of objects, LiteRT would read the address.
                    is_lone_string = value.dtype == object and not value.ndim
                    interpreter.set_tensor(detail["index"], value.astype(bytes) if is_lone_string else value)
                interpreter.invoke()
                runs.append([_output(interpreter, detail) for detail in interpreter.get_output_details()])
        return runs

    def check_placement(self, interpreter: Any) -> None:
        """Refuse a model that would not run on this backend's own kernels."""


def _output(interpreter: Any, detail: dict[str, Any]) -> Array:
    """The wrapper cannot hand over an empty tensor that a run has sized."""
    return (
        np.empty(detail["shape"], detail["dtype"]) if 0 in detail["shape"] else interpreter.get_tensor(detail["index"])
    )


class LiteRT(Interpreter):
    """The reference kernels."""

    resolver = "BUILTIN_REF"
    arithmetic = "litert"


class OptimizedLiteRT(Interpreter):
    resolver = "BUILTIN_WITHOUT_DEFAULT_DELEGATES"
    gaps = arithmetic_named("xnnpack").gaps
    steps = 1


class DefaultLiteRT(Interpreter):
    """XNNPACK, and the optimized kernels for what it leaves."""

    resolver = "AUTO"
    arithmetic = "xnnpack-arm64" if platform.machine().lower() in ("aarch64", "arm64") else "xnnpack"
    gaps = arithmetic_named(arithmetic).gaps

    def __init__(self) -> None:
        super().__init__()
        extensions = np.show_config(mode="dicts")["SIMD Extensions"]
        if _MATCHED_CPUS.isdisjoint([*extensions.get("baseline", ()), *extensions.get("found", ())]):
            self.steps, self.hybrid_tolerance = 1, HYBRID_SHARE


class XNNPACK(DefaultLiteRT):
    def check_placement(self, interpreter: Any) -> None:
        # The delegate's nodes come last, and so replace the operators that they took over.
        nodes = interpreter._interpreter  # the wrapper's own list fails on a type that NumPy lacks
        producers = {int(tensor): node for node in range(nodes.NumNodes()) for tensor in nodes.NodeOutputs(node)}
        needed = {}
        pending = [detail["index"] for detail in interpreter.get_output_details()]
        while pending:
            if (node := producers.get(int(pending.pop()))) is not None and node not in needed:
                needed[node] = nodes.NodeName(node)
                pending += list(nodes.NodeInputs(node))
        if set(needed.values()) != {"DELEGATE"}:
            left = ", ".join(sorted(set(needed.values()) - {"DELEGATE"})) or "the model"
            raise Unsupported(f"XNNPACK leaves {left} to LiteRT's own kernels")


class GPU(Backend):
    """LiteRT's WebGPU accelerator. It computes quantized models in floats."""

    enforce_f32 = True
    hybrid_tolerance = HYBRID_SHARE
    steps = 1

    def __init__(self) -> None:
        from ai_edge_litert import compiled_model

        self.library = compiled_model
        folder = os.path.dirname(compiled_model.__file__)  # noqa: PTH120
        self.environment = compiled_model.Environment.create(
            options=compiled_model.EnvironmentOptions(runtime_path=folder)
        )
        x, y = Tensor("x", shape=(1, 4)), Tensor("y", shape=(1, 4))
        try:
            self.compiled(Model([Subgraph([x, y], [Operator("ABS", [x], [y], version=1)], [x], [y])]))
        except Unsupported as error:
            if "No adapters found" not in str(error):
                raise
            raise Unsupported("WebGPU finds no GPU adapter") from None

    def compiled(self, model: Model) -> Any:
        library = self.library
        # Without the CPU among the accelerators, LiteRT refuses a model that the GPU cannot take whole.
        options = library.Options(library.HardwareAccelerator.GPU, gpu_options=library.GpuOptions(self.enforce_f32))
        self.data = bytes(model)  # LiteRT keeps no copy
        with _refusing():
            compiled = library.CompiledModel.from_buffer(self.data, environment=self.environment, options=options)
        if not compiled.is_fully_accelerated():
            raise Unsupported("the GPU leaves a part of the model to the CPU")
        return compiled

    def run(self, model: bytes, samples: Runs) -> Runs:
        # Buffers are found by name, in the order of the first signature if there is one.
        parsed = read_model(model)
        parsed.signatures = []
        for number, tensor in enumerate(parsed.subgraphs[0].tensors):
            tensor.name = f"t{number}"
        ends = interface(parsed)
        inputs, outputs = list(ends.inputs.values()), list(ends.outputs.values())
        if any(tensor.type == STRING or tensor.type.is_opaque for tensor in inputs + outputs):
            raise Unsupported("the GPU has no strings or handles")
        _require_declared_shapes(parsed, samples)
        compiled = self.compiled(parsed)
        with _refusing(always=False):
            sources, sinks = compiled.create_input_buffers(0), compiled.create_output_buffers(0)
        runs = []
        for values in samples:
            with _refusing(always=False):
                # As bytes, since the buffers' own list of types is short.
                for source, tensor, value in zip(sources, inputs, values):
                    source.write(np.frombuffer(pack(value, tensor.type), np.int8))
                compiled.run_by_index(0, sources, sinks)
                data = [sink.read(t.type.byte_size(t.size), np.int8) for sink, t in zip(sinks, outputs)]
            runs.append([unpack(each.tobytes(), t.type, t.size).reshape(t.shape) for each, t in zip(data, outputs)])
        return runs


class HalfPrecisionGPU(GPU):
    """The accelerator's own default, which computes in float16."""

    enforce_f32 = False
    tolerance = 1e-2


class TFLM(Backend):
    arithmetic = "tflm"
    gaps = arithmetic_named("tflm").gaps

    def __init__(self) -> None:
        from tflite_micro.python.tflite_micro import runtime

        self.library = runtime

    def run(self, model: bytes, samples: Runs) -> Runs:
        _require_plain_ends(parsed := read_model(model), lacking=(UINT16, STRING))
        _require_declared_shapes(parsed, samples)
        _refuse_gaps(parsed, self.gaps)
        # Room for every tensor at once, with wide scratch buffers. Pages that stay untouched cost nothing.
        # Past 32 MB, glibc always maps fresh pages, so a kernel that reads what it never set finds zeros in every case.
        arena = (33 << 20) + sum(8 * tensor.size + 1024 for tensor in parsed.tensors())
        with _refusing():
            interpreter = self.library.Interpreter.from_bytes(model, arena_size=arena)
        runs = []
        for inputs in samples:
            with _refusing(always=False):
                for index, value in enumerate(inputs):
                    interpreter.set_input(value, index)
                interpreter.invoke()
                runs.append([interpreter.get_output(index) for index in range(len(parsed.subgraphs[0].outputs))])
        return runs


def _require_declared_shapes(model: Model, samples: Runs) -> None:
    for inputs in samples:
        for tensor, value in zip(interface(model).inputs.values(), inputs):
            if value.shape != tensor.shape:
                raise Untestable("it cannot resize an input")
