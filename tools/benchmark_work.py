"""The parts of benchmark.py that run in a process of their own. Each prints its result as JSON."""

import gc
import json
import statistics
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import chef

WARMING_RUNS = 4  # chef plans in the third
INFERENCE_SECONDS = 3


def timed(call: Callable[[], Any]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def chain(size: str, stem: str) -> None:
    """A recipe and a model of `size` operators, with activations to fuse, and the model with one operator changed."""
    operands, operations = ["  t0: {shape: [1, 4, 4, 4]}"], []
    for n in range(int(size)):
        kind, other = (("Conv2D", f", w{n}"), ("ReLU", ""), ("Add", f", t{n - 2}"), ("Tanh", ""))[n % 4]
        operands += [f"  w{n}: {{shape: [4, 1, 1, 4], gaussian: [0, 0.5]}}"] * (kind == "Conv2D")
        operations.append(f"  - {{type: {kind}, inputs: [t{n}{other}], output: t{n + 1}}}")
    Path(f"{stem}.yaml").write_text("\n".join(["operands:", *operands, "operations:", *operations, ""]))
    model = chef.build(f"{stem}.yaml")
    model.save(f"{stem}.tflite")
    model.subgraphs[0].operators[int(size) // 8 * 4 + 1].code = "RELU6"
    model.save(f"{stem}.changed.tflite")


def heavy(megabytes: str, stem: str) -> None:
    """A model with that many megabytes of weights, in layers of 10."""
    layers = range(int(megabytes) // 10)
    operands = {f"w{n}": {"shape": [2500, 1000], "uniform": [-1, 1]} for n in layers}
    operations = [{"type": "FullyConnected", "inputs": ["x", f"w{n}"], "output": f"y{n}"} for n in layers]
    chef.build({"operands": {"x": {"shape": [1, 1000]}, **operands}, "operations": operations}).save(f"{stem}.tflite")


def inference(path: str) -> list[float]:
    """The median seconds of chef and of LiteRT, which take turns of one run each. The results must agree."""
    import numpy as np
    from ai_edge_litert.interpreter import Interpreter, OpResolverType

    runtime = chef.Runtime(chef.load(path))
    inputs = list(runtime.draw_inputs().values())
    interpreter = Interpreter(path, num_threads=1, experimental_op_resolver_type=OpResolverType.BUILTIN_REF)
    interpreter.allocate_tensors()
    sources = [(detail["index"], x) for detail, x in zip(interpreter.get_input_details(), inputs, strict=True)]
    results = [detail["index"] for detail in interpreter.get_output_details()]

    def theirs() -> list[Any]:
        for index, x in sources:
            interpreter.set_tensor(index, x)
        interpreter.invoke()
        return [interpreter.get_tensor(index) for index in results]

    def ours() -> dict[str, Any]:
        return runtime.run(inputs)

    for _ in range(WARMING_RUNS):
        for got, want in zip(ours().values(), theirs(), strict=True):
            np.testing.assert_allclose(got, want, rtol=0, atol=1e-5)
    times: dict[Any, list[float]] = {ours: [], theirs: []}
    end = time.perf_counter() + INFERENCE_SECONDS
    while time.perf_counter() < end:
        for side, taken in times.items():
            taken.append(timed(side))
    return [statistics.median(taken) for taken in times.values()]


def past_avx2() -> list[str]:
    """The sets of instructions that this NumPy has code for, and that are later than AVX2. Their names vary."""
    import numpy as np

    found = np.show_config("dicts")["SIMD Extensions"].get("found", [])
    return [name for name in found if name.startswith("AVX512") or name == "X86_V4"]


def load_and_save(side: str, path: str) -> float:
    """Without the time of imports."""
    target = Path(f"{path}.saved")
    target.unlink(missing_ok=True)
    if side in ("read", "mapped"):
        from chef import load

        return timed(lambda: load(path, mmap=side == "mapped").save(target))
    from ai_edge_litert.tools.flatbuffer_utils import read_model, write_model

    return timed(lambda: write_model(read_model(path), str(target)))


def parse(folder: str) -> float:
    """The parser alone: no start-up, and no reading of files."""
    from google.protobuf import text_format

    from chef.schemas.messages import ModelRecipe

    texts = [path.read_text("utf-8") for path in Path(folder).rglob("*.recipe")]
    return timed(lambda: [text_format.Parse(text, ModelRecipe()) for text in texts])


def one_operator() -> list[float]:
    """The median seconds, over the one-operator examples, of `infer`, `chef.build`, `evaluate` and `chef.run`."""
    from chef.analysis.rules import bind, evaluate, infer
    from chef.ops.registry import all_chefs
    from chef.recipe.suites import example_of

    def costs(recipe: chef.Recipe, model: chef.Model) -> list[float]:
        [graph], inputs = model.subgraphs, chef.Runtime(model).draw_inputs()
        [operator], given = graph.operators, dict(zip(graph.inputs, inputs.values()))
        values = [
            given.get(tensor, tensor.values() if tensor and tensor.buffer else None) for tensor in operator.inputs
        ]
        calls = (
            lambda: infer(bind(operator)),
            lambda: chef.build(recipe),
            lambda: evaluate(bind(operator), values),
            lambda: chef.run(recipe, inputs),
        )
        return [statistics.median(timed(call) for _ in range(21)) for call in calls]

    recipes = [chef.cases(example_of(op))[0].recipe for op in all_chefs() if op.has_kernel and not op.side_effects]
    built = [(recipe, chef.build(recipe)) for recipe in recipes]
    rows = [costs(recipe, model) for recipe, model in built if len(list(model.operators())) == 1]
    return [statistics.median(column) for column in zip(*rows)]


def scaling(step: str, *stems: str) -> list[list[float]]:
    """For a chain and one ten times as long, the mean seconds, and the megabytes allocated at the peak."""
    call = {
        "build": lambda stem: chef.build(f"{stem}.yaml").save(f"{stem}.out"),
        "recover": lambda stem: chef.recover(f"{stem}.tflite").save(f"{stem}.out.yaml"),
        "optimize": lambda stem: chef.optimize(f"{stem}.tflite").save(f"{stem}.out"),
        "diff": lambda stem: chef.diff(f"{stem}.tflite", f"{stem}.changed.tflite"),
    }[step]

    def seconds(stem: str, calls: int) -> float:
        gc.collect()
        return sum(timed(lambda: call(stem)) for _ in range(calls)) / calls

    def megabytes(stem: str) -> float:
        tracemalloc.start()
        call(stem)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak / 1e6

    turns = [[*map(seconds, stems, (10, 1))] for _ in range(7)]  # each turn is about as long for both
    return [[statistics.mean(taken), megabytes(stem)] for stem, taken in zip(stems, zip(*turns))]


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
