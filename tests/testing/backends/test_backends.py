import os
import signal
import sys
import time
from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

import pytest

import chef
from chef.testing.backends.runners import runner_for
from chef.testing.reports.text import message_of
from chef.testing.session import run_tests
from chef.testing.settings import Settings
from tests.testing.common import ACCUMULATOR, chain, cli, conv, int8, script, write

needs_tflm = pytest.mark.skipif(not find_spec("tflite_micro"), reason="needs TFLM")


def outcomes(recipes, *backends, **settings):
    """The results of the backends, by case and check."""
    paths = [write(f"{name}.yaml", recipe) for name, recipe in recipes.items()]
    results = list(run_tests(paths, Settings(backends, **settings)))
    assert {result.status for result in results if result.check == "chef"} == {"passed"}
    return {(result.case, result.check): result for result in results if result.check != "chef"}


def statuses(results, check):
    return {case: result.status for (case, own), result in results.items() if own == check}


RECIPES = {
    "conv": conv(),
    "state": ACCUMULATOR,
    "partly": chain("Abs", "MatrixDiag", "Neg"),
    "custom": chain("Erf"),
    "varying": chain("Neg", shape=[-1, 2], test={"inputs": {"x": {"values": [[1, 2], [3, 4]]}}}),
}


def test_litert_and_xnnpack():
    results = outcomes(RECIPES, "numpy", "litert", "xnnpack")
    assert statuses(results, "numpy") == dict.fromkeys(RECIPES, "passed")
    assert statuses(results, "litert") == dict.fromkeys(RECIPES, "passed") | {"custom": "skipped"}
    assert statuses(results, "xnnpack") == dict.fromkeys(RECIPES, "passed") | {"custom": "skipped", "partly": "skipped"}
    assert message_of(results["partly", "xnnpack"]) == "XNNPACK leaves MATRIX_DIAG to LiteRT's own kernels"


def test_litert_is_handed_strings_and_no_small_floats():
    def reshaped(kind, shape):
        operation = {"type": "Reshape", "inputs": ["x", [-1]], "output": "y"}
        return {"operands": {"x": {"type": kind, "shape": shape}}, "operations": [operation]}

    recipes = {
        "word": reshaped("string", []),
        "words": reshaped("string", [2, 2]),
        "brain": reshaped("bfloat16", [2, 2]),
    }
    assert statuses(outcomes(recipes, "litert"), "litert") == {"word": "passed", "words": "passed", "brain": "skipped"}


def test_the_dequantize_of_weights_is_tested_with_its_consumer():
    recipe = chain("Add", "Abs", precision="float16-weights")
    weights = {"shape": [4, 8], "gaussian": [0, 1]}
    recipe["operations"][0] = {"type": "FullyConnected", "inputs": ["x", weights, None], "output": "t0"}
    chef.build(recipe).save("net.tflite")
    results = run_tests([Path("net.tflite")], Settings(("xnnpack",)))
    assert [(result.case, result.status) for result in results if result.check == "xnnpack"] == [
        (case, "passed") for case in ("net", "net-1-FullyConnected", "net-2-Abs")
    ]


@needs_tflm
def test_tflm():
    wide = {"operands": {"x": {"shape": [2, 3]}}, "operations": [{"type": "ArgMax", "inputs": ["x", 1], "output": "y"}]}
    wide["operations"][0]["options"] = {"output_type": "int64"}
    results = outcomes(RECIPES | {"wide": wide}, "tflm")
    assert [case for case, status in statuses(results, "tflm").items() if status != "skipped"] == ["conv", "state"]
    assert results["conv", "tflm"].status == results["state", "tflm"].status == "passed"
    assert "MATRIX_DIAG" in message_of(results["partly", "tflm"])
    assert "INT64" in message_of(results["wide", "tflm"])


@needs_tflm
def test_a_real_model_lists_the_layers_that_are_wrong_in_themselves():
    # With a scale of a quarter, LiteRT's one rounding and TFLM's two part; with a scale of 1 they cannot.
    def dense(x, y):
        return {"type": "FullyConnected", "inputs": [x, "w", None], "output": y}

    operands = {"x": int8(1, shape=[64, 1]), "w": int8(1, values=[[1]]), "a": int8(1), "b": int8(4), "c": int8(4)}
    chef.build({"operands": operands, "operations": [*map(dense, "xab", "abc")]}).save("net.tflite")
    result = cli("test", "net.tflite", "--backend", "tflm", "--arithmetic", "litert", "--tolerance", 0)
    assert result.exit_code == 1
    failed = [line for line in result.stdout.splitlines() if line.startswith("FAILED")]
    assert failed == ["FAILED net [tflm]", "FAILED net-1-FullyConnected [tflm]"]
    assert "first to diverge: operator 1 (FullyConnected)" in result.stdout
    assert "cut it out: chef extract net.tflite --op 1" in result.stdout
    assert cli("test", "net.tflite", "--backend", "tflm", "-k", "1-Fully").stdout.endswith("1 case, none failed\n")


@pytest.mark.skipif("VK_DRIVER_FILES" not in os.environ, reason="needs a GPU driver; see .ci/install-gpu")
def test_the_gpu_runs_what_it_can_take_whole():
    recipes = {"conv": conv(), "sine": chain("Sin", shape=[1, 4, 4, 4]), "partly": RECIPES["partly"]}
    results = outcomes(recipes, "gpu")
    assert statuses(results, "gpu") == {"conv": "passed", "sine": "passed", "partly": "skipped"}
    assert "MATRIX_DIAG" in message_of(results["partly", "gpu"])
    # float16 holds a number near 8 to 1/256, which is within its own tolerance and beyond float32's.
    assert (
        1e-4 < outcomes({"sine": recipes["sine"]}, "gpu-fp16", tolerance=1e-4)["sine", "gpu-fp16"].failure.size < 1e-2
    )


def test_without_an_adapter_the_gpu_skips(monkeypatch):
    monkeypatch.setenv("VK_DRIVER_FILES", "no-driver.json")
    result = outcomes({"abs": chain("Abs")}, "gpu")["abs", "gpu"]
    assert (result.status, result.note) == ("skipped", "WebGPU finds no GPU adapter")


PYTHON_BACKEND = """
import os, time
import chef

class Faulty(chef.Backend):
    steps = 1

    def run(self, data, samples):
        model = chef.load(data)
        graph = model.subgraphs[0]
        codes = [operator.code for operator in graph.operators]
        print("process", os.getpid(), file=open("processes", "a"))
        print("at", codes[0])
        if codes == ["SIN"]:
            os.abort()
        if codes == ["COS"]:
            time.sleep(600)
        if codes == ["EXP"]:
            raise chef.Unsupported("no exponentials")
        if codes == ["CEIL"]:
            return {}["key"]
        if codes == ["ROUND"]:
            return []
        for operator in graph.operators:
            if operator.code == "TANH":
                operator.code = "LOGISTIC"
            if operator.code == "RELU" and operator.inputs[0] not in graph.outputs:
                operator.code = "ABS"  # as a wrong fusion, which an output prevents
            if operator.code == "QUANTIZE" and operator.inputs[0].type.is_float:
                operator.code = "NUDGE"
        runtime = chef.Runtime(model)
        return [list(runtime.run(inputs).values()) for inputs in samples]

@chef.register
class Nudge(chef.OpChef):
    code = "NUDGE"
    def types(self, op):
        return op.output().type
    def prepare(self, op):
        return lambda x: (x.round() + 1).astype("int8")
"""


@pytest.fixture
def installed(monkeypatch):
    script("faulty.py", PYTHON_BACKEND)
    Path("faulty-1.dist-info").mkdir()
    Path("faulty-1.dist-info/METADATA").write_text("Name: faulty\nVersion: 1\n")
    Path("faulty-1.dist-info/entry_points.txt").write_text(
        "[chef.backends]\nfaulty = faulty:Faulty\nlost = gone:Lost\n"
    )
    monkeypatch.syspath_prepend(Path.cwd())


def test_a_crash_or_a_hang_of_a_python_backend_is_one_failed_case(installed):
    ops = ["Abs", "Exp", "Ceil", "Round", "Sin", "Cos", "Neg"]
    results = outcomes({op: chain(op) for op in ops}, "faulty", "lost", timeout=1.5)
    expected = dict.fromkeys(ops, "failed") | {"Abs": "passed", "Exp": "skipped", "Neg": "passed"}
    assert statuses(results, "faulty") == expected
    assert "KeyError: 'key'" in message_of(results["Ceil", "faulty"])
    assert "0 runs for 1 sample" in message_of(results["Round", "faulty"])
    assert message_of(results["Sin", "faulty"]).startswith("it crashed: Abort")
    assert "| at SIN" in message_of(results["Sin", "faulty"])
    assert "no answer within 1.5 s" in message_of(results["Cos", "faulty"])
    assert len(set(Path("processes").read_text().splitlines())) == 3
    assert statuses(results, "lost") == dict.fromkeys(ops, "failed")


def test_a_python_backend_is_told_the_form_of_its_answer(installed):
    code = """
        import chef
        class Faulty(chef.Backend):
            def run(self, data, samples):
                outputs = chef.run(data, samples[0])
                forms = {"ABS": None, "NEG": [outputs], "SIN": list(outputs.values())}
                return forms[next(iter(chef.load(data).operators())).code]
    """
    script("faulty.py", code)
    results = outcomes({op: chain(op) for op in ("Abs", "Neg", "Sin")}, "faulty")
    for op, found in ("Abs", "NoneType"), ("Neg", "dict"), ("Sin", "ndarray"):
        assert f"for each sample, and gave {found} in place of a list" in message_of(results[op, "faulty"])


def test_a_failure_says_where_it_starts(installed):
    amplified = chain("Quantize", "Quantize")
    amplified["operands"] |= {"t0": int8(1), "t1": int8(0.125)}
    recipes = {"wrong": chain("Abs", "Tanh", "Neg"), "fused": chain("Neg", "ReLU"), "amplified": amplified}
    results = outcomes(recipes, "faulty")
    assert statuses(results, "faulty") == {"wrong": "failed", "fused": "failed", "amplified": "drifted"}
    assert message_of(results["wrong", "faulty"]).startswith('first to diverge: operator 1 (Tanh), result "t1"')
    assert "points at fusion" in message_of(results["fused", "faulty"])
    assert "by up to 8 steps" in message_of(results["amplified", "faulty"])


NEGATE = """
    import json, os, sys
    from pathlib import Path
    fault, model, inputs, outputs = sys.argv[1], *map(Path, sys.argv[2:])
    assert model.read_bytes()[4:8] == b"TFL3"
    manifest = json.loads((inputs / "manifest.json").read_text())
    x = memoryview((inputs / manifest["inputs"][0]["files"][0]).read_bytes()).cast("i")
    print("about to", fault, flush=True)
    if fault == "crash":
        os.abort()
    if fault in ("decline", "refuse", "forget"):
        sys.exit({"decline": 77, "refuse": 3, "forget": 0}[fault])
    y = [-value + (fault == "miss" and place == 5) for place, value in enumerate(x)][fault == "shorten":]
    (outputs / "output_0.bin").write_bytes(b"".join(value.to_bytes(4, "little", signed=True) for value in y))
"""


def negating(fault, *flags):
    recipe = chain("Neg")
    recipe["operands"]["x"]["type"] = "int32"
    return cli("test", write("neg.yaml", recipe), "--backend", f"exec:{script('run.py', NEGATE)} {fault}", *flags)


@pytest.mark.parametrize(
    ("fault", "status", "message"),
    [
        ("none", 0, "1 case, none failed"),
        ("decline", 1, "]: about to decline"),
        ("miss", 1, "1 of 16 elements differs, by up to 1 (allowed: 0); at [0, 5]"),
        ("crash", 1, "it crashed: Abort"),
        ("refuse", 1, "it exited with status 3\n    | about to refuse"),
        ("forget", 1, "it wrote no output_0.bin"),
        ("shorten", 1, "its output_0.bin has 60 bytes"),
    ],
)
def test_exec(fault, status, message):
    result = negating(fault)
    assert result.exit_code == status
    assert message in result.stdout


def is_running(process):
    status = Path(f"/proc/{process}/stat")
    return status.exists() and " Z " not in status.read_text()


def test_a_program_that_hangs_is_ended_with_its_children():
    runner = "exec:sh -c 'sleep 600 & echo $! > child; wait'"
    result = cli("test", write("abs.yaml", chain("Abs")), "--backend", runner, "--timeout", 0.5)
    assert result.exit_code == 1
    assert "no answer within 0.5 s" in result.stdout
    child = Path("child").read_text().strip()
    assert any(not is_running(child) or time.sleep(0.1) for _ in range(100))


def test_a_command_meets_no_shell():
    assert negating("'none; touch x' >y $HOME").exit_code == 1
    assert not {"x", "y"} & {path.name for path in Path().iterdir()}


def test_junit_has_a_case_for_each_check():
    negating("miss\x1b", "--junit", "quiet.xml")
    negating("miss", "--junit", "out.xml", "--backend", f"exec:{script('run.py', NEGATE)} decline")
    suites = ElementTree.parse("out.xml").getroot()
    assert [[suite.get(key) for key in ("tests", "failures", "skipped")] for suite in suites] == [
        ["1", "0", "0"],
        ["1", "1", "0"],
        ["1", "0", "1"],
        ["1", "1", "0"],  # since the last has passed nothing
    ]
    assert "1 of 16 elements" in suites.find("*/testcase[@name='neg']/failure").get("message")
    assert ElementTree.parse("quiet.xml").getroot()[1].get("name").endswith(r"miss\x1b")


@pytest.mark.parametrize(
    ("backend", "message"),
    [("litrt", 'Did you mean "litert"'), ("exec:", "empty"), ("exec:./nothing", "not a program"), ("exec:'", "quot")],
)
def test_a_backend_that_does_not_exist_is_an_error(backend, message):
    result = cli("test", write("abs.yaml", chain("Abs")), "--backend", backend)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_stock_backend_serves_on_after_a_renewal_and_after_its_fork_is_killed():
    fixture = chef.fixture(chain("Abs"))
    with closing(runner_for("litert", 60)) as runner:

        def fork():
            fixture.check(runner.run(fixture)[0])
            for status in Path("/proc").glob("[0-9]*/status"):
                with suppress(OSError):  # another process has ended
                    if f"\nPPid:\t{runner._process.pid}\n" in status.read_text():
                        return int(status.parent.name)
            return None

        first = fork()
        runner.renew()
        second = fork()
        assert second != first
        os.kill(second, signal.SIGKILL)
        with pytest.raises(chef.ChefError, match="it crashed: Killed"):
            runner.run(fixture)
        assert fork() not in (first, second)
