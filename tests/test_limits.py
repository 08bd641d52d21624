"""Past a limit, the command's refusal names it, in a process that has 2 GB."""

import os
import re
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import chef
from chef import limits
from chef.cli.main import main
from tests.formats.raw import file_of, small_model, tables_of

MEMORY = 2 << 30


def capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))

    command = [sys.executable, "-m", "chef", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=cap if sys.platform == "linux" else None)


def assert_refused(command, path, name):
    done = capped(command, path)
    assert done.returncode == 1 and done.stderr.startswith("operator 0" if command == "run" else f"{path}:")
    assert f"the {name} limit of" in done.stderr.splitlines()[0]
    assert list(path.parent.iterdir()) == [path]


def constant(fields):
    return f"operands: {{w: {{{fields}}}}}\noutputs: [w]\n"


def matrix(axes, values):
    return f"matrix: { ({f'a{n}': list(range(values)) for n in range(axes)}) }\n"


def aliases(first, repeat):
    lines = (f"x-{n + 1}: &a{n + 1} {repeat.format(', '.join([f'*a{n}'] * 10))}\n" for n in range(30))
    return f"x-0: &a0 {first}\n{''.join(lines)}"


NAMES = "matrix:\n  a0: [1]\n" + "".join(f"  a{n + 1}: [{{v: [{f'$a{n},' * 10}]}}]\n" for n in range(12))
JSON = "[" * 100_000
RECURSION = """
operands: {c: {type: bool, values: true}, x: {shape: [1]}, y: {shape: [1]}}
operations: [{type: If, inputs: [c, x], output: y, options: {then_subgraph_index: 0, else_subgraph_index: 0}}]
"""
LONG_LOOP = """
operations: [{type: While, inputs: [{type: int32, values: 0}], output: n, options: {cond: test, body: step}}]
graphs:
  test: {operands: {i: {type: int32}}, operations: [{type: Less, inputs: [i, 2000000000], output: again}]}
  step: {operands: {i: {type: int32}}, operations: [{type: Add, inputs: [i, 1], output: next}]}
"""
HUGE_RESULT = "operations: [{type: Fill, inputs: [[65536, 65536], 1.0], output: y}]"
HUGE_TEXT = 'operand { name: "w" shape { dim: 65536 dim: 65536 } filler { tag: "gaussian" arg: "0" arg: "1" } }'

PAST = [
    ("build", "yaml", "nesting", "operands: " + "[" * 1_000_000),
    ("build", "yaml", "nesting", "".join(f"{' ' * n}a:\n" for n in range(2000))),
    ("build", "recipe", "nesting", f'operation {{ type: "Custom" custom_code: "A" json_options: "{JSON}" }}'),
    ("build", "yaml", "alias expansion", aliases("[0]", "[{}]")),
    ("build", "yaml", "alias expansion", aliases("{a: 0}", "{{<<: [{}]}}")),
    ("build", "yaml", "alias expansion", NAMES + constant("values: $a12")),
    ("build", "yaml", "%TAG directives", "".join(f"%TAG !t{n}! t\n" for n in range(100_000)) + "---\n"),
    ("build", "yaml", "matrix cases", matrix(20, 10)),
    ("build", "yaml", "matrix axes", matrix(1000, 1)),
    ("build", "yaml", "path length", constant(f"file: {'a/' * 100_000}w.npy")),
    ("build", "yaml", "rank", constant(f"shape: {[1] * 33}, constant: 1")),
    ("build", "yaml", "stored rank", constant(f"shape: {[99] * 10_000}")),
    ("build", "yaml", "buffer number", "buffers: {b: {data: x, number: 2000000000}}\n" + constant("values: 1")),
    ("build", "yaml", "tensor bytes", constant("shape: [65536, 65536], constant: 1")),
    ("build", "yaml", "tensor bytes", constant(f"type: string, shape: [1000000], constant: {'a' * 10_000}")),
    ("build", "recipe", "tensor bytes", HUGE_TEXT),
    ("run", "yaml", "tensor bytes", HUGE_RESULT),
    ("run", "yaml", "subgraph depth", RECURSION),
    ("run", "yaml", "loop iterations", LONG_LOOP),
]


@pytest.mark.parametrize(("command", "suffix", "name", "text"), PAST, ids=[case[2] for case in PAST])
def test_a_small_recipe_that_asks_for_much(tmp_path, command, suffix, name, text):
    (path := tmp_path / f"r.{suffix}").write_text(text)
    assert_refused(command, path, name)


@pytest.mark.parametrize("suffix", ["yaml", "pb"])
def test_recipe_bytes(tmp_path, suffix):
    (path := tmp_path / f"r.{suffix}").touch()
    os.truncate(path, 2 * MEMORY)  # a hole, which takes no disk
    assert_refused("build", path, "recipe bytes")


def test_recipe_lines(tmp_path):
    (path := tmp_path / "r.recipe").write_text("\n" * (limits.RECIPE_LINES + 1))
    assert_refused("build", path, "recipe lines")


def with_zeros(path, count):
    form = constant("values: [ZEROS]") if path.suffix == ".yaml" else "operand { shape { dim: [ZEROS] } }"
    path.write_text(form.replace("ZEROS", "0," * count + "0"))
    return path


@pytest.mark.parametrize("name", ["r.yaml", "r.recipe"])
def test_recipe_values(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "RECIPE_NODES", 200)
    chef.build(with_zeros(tmp_path / name, 20))
    with pytest.raises(chef.ChefError, match="the recipe values limit of 200"):
        chef.build(with_zeros(tmp_path / name, 200))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["r.yaml", "r.recipe"])
def test_recipe_values_at_full_size(tmp_path, name):
    assert_refused("build", with_zeros(tmp_path / name, limits.RECIPE_NODES), "recipe values")


def test_a_dict_that_repeats_or_holds_itself():
    repeated, endless = [0], []
    for _ in range(12):
        repeated = [repeated] * 100
    endless.append(endless)
    for values, name in (repeated, "recipe values"), (endless, "nesting"):
        with pytest.raises(chef.ChefError, match=f"the {name} limit"):
            chef.build({"operands": {"w": {"values": values}}})


@pytest.mark.parametrize(
    ("command", "shape", "name"), [("run", (1 << 30, 3), "tensor bytes"), ("recover", (9,) * 300, "stored rank")]
)
def test_a_small_model_that_asks_for_much(tmp_path, command, shape, name):
    root = tables_of(small_model())
    root["subgraphs"][0]["tensors"][0]["shape"] = shape
    (path := tmp_path / "m.tflite").write_bytes(file_of(root))
    assert_refused(command, path, name)


def test_the_flag_and_the_variable_set_tensor_bytes(tmp_path, monkeypatch):
    def build(*flags):
        return CliRunner().invoke(main, ["build", str(tmp_path / "r.yaml"), *flags])

    (tmp_path / "r.yaml").write_text(constant("shape: [512], constant: 1"))
    monkeypatch.setenv("CHEF_MAX_TENSOR_BYTES", "2047")
    assert "at 2,048 bytes, passes the tensor bytes limit of 2,047; raise it with --max-tensor-bytes" in build().output
    assert build("--max-tensor-bytes", "much").exit_code == 2
    assert build("--max-tensor-bytes", "2K").exit_code == 0
    monkeypatch.setenv("CHEF_MAX_TENSOR_BYTES", "2K")
    assert "not a number of bytes" in build().output


def test_many_tensors_count_together(monkeypatch):
    def build(tensors):
        operands = {f"w{n}": {"shape": [250], "constant": n} for n in range(tensors)}
        return chef.build({"operands": operands, "outputs": list(operands)})

    monkeypatch.setenv("CHEF_MAX_TENSOR_BYTES", "1000")
    assert build(8).weight_bytes() == 8000
    with pytest.raises(chef.ChefError, match=r"all the data .* tensor bytes limit of 8,000"):
        build(9)


def test_a_limit_raised_past_the_memory_gives_a_message(tmp_path):
    if sys.platform != "linux":
        pytest.skip("only Linux enforces the cap")
    (path := tmp_path / "r.yaml").write_text(constant("shape: [65536, 16384], constant: 1"))
    done = capped("build", path, "--max-tensor-bytes", "4G")
    assert done.returncode == 1 and done.stderr.startswith(f"{path}:1:") and "memory limit" in done.stderr


def test_the_page_states_every_limit():
    root = Path(__file__).parents[1]
    rows = dict(re.findall(r"(?m)^\| ([^|]+) \| ([\d,]+) \|", (root / "docs/limits.md").read_text("utf-8")))
    source = "".join(path.read_text("utf-8") for path in (root / "chef").rglob("*.py"))
    named = dict(re.findall(r"""exceeded\(["']([^"']+)["'], limits\.(\w+)""", source))
    named |= {"tensor bytes": "TENSOR_BYTES", "expansion": "EXPANSION"}
    assert rows == {name: f"{getattr(limits, constant):,}" for name, constant in named.items()}
