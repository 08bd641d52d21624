"""No command destroys a file: what an output may replace, and what goes along with it."""

import subprocess
import sys
from pathlib import Path

import flatbuffers
import numpy as np
import pytest

import chef
from tests.recipe.recipes import unpacked
from tests.testing.common import cli, write

DENSE = {
    "operands": {"x": {"shape": [1, 8]}, "w": {"shape": [8, 8], "gaussian": [0, 1]}},
    "operations": [
        {"type": "FullyConnected", "inputs": ["x", "w", None], "output": "h"},
        {"type": "ReLU", "inputs": ["h"], "output": "y"},
    ],
}
EXTERNAL = DENSE | {
    "external_buffer_groups": ["data/w.bin"],
    "external_buffers": [{"id": 1, "offset": 4, "length": 16}],
    "operands": {"x": {"shape": [1, 2]}, "w": {"shape": [2, 2], "external_buffer": 1}},
    "inputs": ["x"],
}
WEIGHTS = np.float32([0, 1, 2, 3, 4]).tobytes()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("a.yaml", DENSE)
    return tmp_path


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused(*arguments):
    before, result = everything(), cli(*arguments)
    assert result.exit_code == 1 and everything() == before, result.stderr
    return result.stderr


def done(*arguments):
    result = cli(*arguments)
    assert result.exit_code == 0, result.stderr


def trained(path):
    """A model in the layout of the FlatBuffers library, as a converter leaves it."""
    builder = flatbuffers.Builder()
    builder.Finish(unpacked(chef.build(DENSE, seed=5)).Pack(builder), b"TFL3")
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(builder.Output())


@pytest.mark.parametrize(("target", "flags"), [("a.tflite", []), ("out/a.tflite", ["-o", "out"])])
@pytest.mark.parametrize("make", [trained, lambda path: write(path, "notes")], ids=["model", "text"])
def test_a_build_replaces_only_what_chef_wrote(target, flags, make):
    make(target)
    assert "chef did not write this file" in refused("build", "a.yaml", *flags)
    done("build", "a.yaml", "--force", *flags)
    done("build", "a.yaml", "--seed", "1", *flags)
    assert Path(target).read_bytes() == bytes(chef.build(DENSE, seed=1))


def test_a_build_replaces_a_model_that_it_is_told_to():
    trained("a.tflite")
    done("build", "a.yaml", "-o", "a.tflite")
    assert Path("a.tflite").read_bytes() == bytes(chef.build(DENSE))


@pytest.mark.parametrize("more", [{"offset_layout": True}, {"associated_files": {"labels": "a"}, "trailer": "end"}])
def test_chef_knows_each_of_its_layouts(more):
    write("a.yaml", DENSE | more)
    for _ in range(2):
        done("build", "a.yaml")


@pytest.mark.parametrize("command", [["recover", "--weights", "random"], ["extract", "--op", "1"]])
@pytest.mark.parametrize("output", ["m.yaml", "./m.recipe", "here/m.pb"])
def test_a_lossy_recipe_is_not_written_where_its_build_lands_on_the_source(command, output):
    chef.build(DENSE).save("m.tflite")
    Path("here").symlink_to(".")
    assert "its build would replace" in refused(*command, "m.tflite", "-o", output, "--force")
    done(*command, "m.tflite", "-o", "other.yaml")


def test_python_keeps_a_lossy_recipe_off_its_source_too():
    trained("m.tflite")
    for lossy in chef.recover("m.tflite", weights="random"), chef.recover(chef.extract("m.tflite", op=1)):
        with pytest.raises(chef.ChefError, match="its build would replace"):
            lossy.save("m.yaml")
    chef.recover("m.tflite").save("m.yaml")


@pytest.mark.parametrize("output", ["r.yaml", "r.recipe", "r.pb"])
@pytest.mark.parametrize("command", [["recover"], ["extract", "--op", "0"]])
def test_a_replaced_recipe_takes_its_weights_along(command, output):
    done(*command, "a.yaml", "-o", output)
    assert Path(f"{output}.bin").exists()
    write("other.yaml", f"# see our{output}.bin")
    assert "exists already" in refused(*command, "a.yaml", "-o", output, "--weights", "random")
    done(*command, "a.yaml", "-o", output, "--weights", "random", "--force")
    assert {path.name for path in everything()} == {"a.yaml", "other.yaml", output}


def test_python_removes_a_replaced_recipes_arrays_too():
    weights = {"shape": [8, 8], "values": np.eye(8, dtype=np.float32)}
    chef.cases(DENSE | {"operands": DENSE["operands"] | {"w": weights}})[0].recipe.save("r.yaml")
    assert Path("r.yaml.0.npy").exists()
    chef.recover("r.yaml", weights="random").save("r.yaml")
    assert {path.name for path in everything()} == {"a.yaml", "r.yaml"}


@pytest.mark.parametrize(
    "change",
    [
        lambda recipe: Path("copy.yaml").write_bytes(recipe.read_bytes()),
        lambda recipe: write(recipe, DENSE),
        lambda recipe: write(recipe, "operands: ["),
        Path.unlink,
    ],
    ids=["shared", "unused", "unreadable", "gone"],
)
def test_weights_that_may_be_anothers_stay_with_a_warning(change):
    done("recover", "a.yaml", "-o", "r.yaml")
    change(Path("r.yaml"))
    weights = Path("r.yaml.bin").read_bytes()
    result = cli("recover", "a.yaml", "-o", "r.yaml", "--weights", "random", "--force")
    assert result.exit_code == 0 and "r.yaml.bin: it is no part of r.yaml" in result.stderr
    assert Path("r.yaml.bin").read_bytes() == weights


@pytest.mark.parametrize("command", [["recover"], ["extract", "--op", "0"]])
def test_random_weights_take_no_external_file_along(command):
    Path("data").mkdir()
    Path("data/w.bin").write_bytes(WEIGHTS)
    chef.build(EXTERNAL).save("m.tflite")
    done(*command, "m.tflite", "--weights", "random", "-o", "out/r.yaml")
    assert list(Path("out").iterdir()) == [Path("out/r.yaml")] and "w.bin" not in Path("out/r.yaml").read_text()
    done("run", "out/r.yaml")


@pytest.mark.parametrize(
    "command", [["recover", "-o", "a.yaml"], *(["extract", "--op", "0", "-o", name] for name in ("a.yaml", "notes"))]
)
def test_an_output_is_refused_before_the_model_is_read(command):
    write("notes", "text")
    assert refused(*command, "missing.tflite").startswith(f"{command[-1]}: it ")


WRITERS = {
    "out.tflite": [
        ["build", "a.yaml", "-o"],
        ["optimize", "a.yaml", "-o"],
        ["extract", "a.yaml", "--op", "0", "--force", "-o"],
    ],
    "out.yaml": [["recover", "a.yaml", "--force", "-o"], ["extract", "a.yaml", "--op", "0", "--force", "-o"]],
    "out.npz": [["run", "a.yaml", "-o"]],
    "out.xml": [["test", "a.yaml", "--junit"]],
    "out.txt": [["show", "a.yaml", "--format", form, "-o"] for form in ("table", "json", "mermaid", "dot")],
}


@pytest.mark.parametrize(("name", "command"), [(name, each) for name in WRITERS for each in WRITERS[name]])
def test_an_output_replaces_its_own_kind_and_no_other(name, command):
    Path(name).touch()
    for _ in range(2):
        done(*command, name)
    Path("script.py").write_text("print()")
    others = [other for other in WRITERS if other != name]
    for other in others:
        done(*WRITERS[other][0], other)
    before = everything()
    for other in (*others, "script.py"):
        if not (command[0] == "extract" and other in ("out.tflite", "out.yaml")):  # it writes what the name says
            assert cli(*command, other).exit_code and everything() == before, other


def test_junit_does_not_take_the_first_recipe_of_a_glob():
    write("b.yaml", DENSE)
    assert "is not replaced by a JUnit report" in refused("test", "--junit", "a.yaml", "b.yaml")


def test_a_model_is_known_by_its_bytes_under_any_name():
    for name in "m.npz", "m.pb":
        trained(name)
    assert "it is a TFLite model" in refused("run", "a.yaml", "-o", "m.npz")
    assert "it is a TFLite model" in refused("recover", "a.yaml", "-o", "m.pb", "--force")


def test_a_run_does_not_replace_its_inputs():
    np.savez("io.npz", x=np.ones((1, 8), np.float32))
    assert "also an input" in refused("run", "a.yaml", "--input", "x=io.npz", "-o", "io.npz")


def test_python_and_tflchefs_commands_have_the_guard():
    trained("m.tflite")
    before = everything()
    with pytest.raises(chef.ChefError, match="not replaced by a TFLite model"):
        chef.build(DENSE).save("a.yaml")
    code = "from chef.cli.tflchef import reverse; reverse()"
    assert subprocess.run([sys.executable, "-c", code, "m.tflite", "m.tflite"], capture_output=True).returncode == 255
    assert everything() == before


def test_what_python_gives_does_not_depend_on_the_file():
    rows = np.arange(1 << 19, dtype="<f4")
    Path("w.bin").write_bytes(rows.tobytes())
    write("big.yaml", {"operands": {"w": {"shape": [len(rows)], "file": "w.bin"}}, "outputs": ["w"]})
    built = chef.build("big.yaml")
    built.save("m.tflite")
    models = [built, chef.load("m.tflite"), chef.optimize("m.tflite"), chef.fixture("m.tflite").model]
    recipe = chef.recover("m.tflite")
    for path in Path("w.bin"), Path("m.tflite"):
        with path.open("r+b") as file:
            file.write(bytes(path.stat().st_size))
    for model in *models, chef.build(recipe):
        assert np.array_equal(chef.run(model)["w"], rows)


@pytest.fixture
def external():
    Path("source/data").mkdir(parents=True)
    Path("source/data/w.bin").write_bytes(WEIGHTS)
    done("build", write("source/m.yaml", EXTERNAL))


def answer(path):
    return next(iter(chef.run(path, [np.float32([[1, 10]])]).values())).tolist()


CARRIERS = pytest.mark.parametrize(
    ("command", "output"),
    [
        (["recover", "source/m.tflite"], "out/r.yaml"),
        (["optimize", "source/m.tflite"], "out/o.tflite"),
        (["extract", "source/m.tflite", "--op", "0"], "out/e.tflite"),
        (["extract", "source/m.yaml", "--op", "0"], "out/e.recipe"),
        (["build", "source/m.yaml"], "out/b.tflite"),
    ],
)


@CARRIERS
def test_external_buffers_go_along(external, command, output):
    for name in output, output.replace("/", "/again-"):
        done(*command, "-o", name)
    Path("source").rename("gone")
    assert answer(output) == [[21, 43]]


@CARRIERS
def test_other_weights_of_the_same_name_are_neither_used_nor_replaced(external, command, output):
    Path("out/data").mkdir(parents=True)
    Path("out/data/w.bin").write_bytes(bytes(20))
    assert "out/data/w.bin is another file" in refused(*command, "-o", output)


def test_a_loaded_model_keeps_its_external_weights(external):
    models = chef.load("source/m.tflite"), chef.build("source/m.yaml"), chef.recover("source/m.tflite")
    Path("source/data/w.bin").write_bytes(bytes(20))
    assert [answer(model) for model in models] == [[[21, 43]]] * 3


@pytest.mark.parametrize("name", ["../source/data/w.bin", ".hidden", "o.tflite"])
def test_a_models_own_names_make_no_file_elsewhere(external, name):
    Path("source", name).write_bytes(WEIGHTS)
    write("source/m.yaml", EXTERNAL | {"external_buffer_groups": [name]})
    done("build", "source/m.yaml")
    assert "cannot be made beside it" in refused("optimize", "source/m.tflite", "-o", "deep/out/o.tflite")


def test_a_model_without_its_external_files_still_recovers():
    done("build", write("m.yaml", EXTERNAL))
    done("recover", "m.tflite", "-o", "out/m.yaml")
    assert bytes(chef.build("out/m.yaml")) == Path("m.tflite").read_bytes()


def test_a_diff_sees_other_external_weights(external):
    done("optimize", "source/m.tflite", "-o", "out/m.tflite", "--passes", "remove-dead-code")
    assert chef.diff("source/m.tflite", "out/m.tflite") == []
    Path("out/data/w.bin").write_bytes(bytes(20))
    assert chef.diff("source/m.tflite", "out/m.tflite")[0].startswith('external file "data/w.bin": ')
