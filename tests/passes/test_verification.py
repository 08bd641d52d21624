import numpy as np
import pytest
from click.testing import CliRunner

import chef
from chef.cli.main import main
from chef.passes import pipeline
from chef.passes.verification import difference
from tests.passes.rewriting import build, conv, op, types


def scaled(factor, **fields):
    return build(op("Mul", ["x", factor], "y"), **fields)


@pytest.mark.parametrize("factor, status", [(2.0001, "same"), (2.001, "different")])
def test_floats_have_a_tolerance(factor, status):
    assert pipeline.verify(scaled(2), scaled(factor)).status == status


def test_integers_and_nan_have_none():
    assert "[1] is 100001, and was 100000" in difference(np.array([0, 100_000]), np.array([0, 100_001]))
    assert difference(np.array([np.nan, np.inf]), np.array([np.nan, np.inf])) is None
    assert difference(np.array([np.nan, np.inf]), np.array([0, np.inf]))
    assert difference(np.array([1, np.inf]), np.array([2, np.inf]))


def test_sizes_that_may_vary_are_varied():
    row, same = build(op("Reshape", ["x", [1, -1]], "y"), x=(-1, 3)), scaled(1, x=(-1, 3))
    assert pipeline.verify(row, same) == ("different", 'output "y": it is float32[2, 3], and was float32[1, 6]')


def test_a_renamed_output_differs():
    assert "the outputs are ['z']" in pipeline.verify(scaled(2), build(op("Mul", ["x", 2], "z"))).detail


def command(model, tmp_path, *arguments):
    model.save(tmp_path / "in.tflite")
    return CliRunner().invoke(main, ["optimize", str(tmp_path / "in.tflite"), "-o", str(tmp_path / "out"), *arguments])


def test_command_reports_and_explains(tmp_path):
    model = build(conv(), op("ReLU", ["h"], "a"), op("Mul", ["a", 2], "y"))
    assert "left by" not in command(model, tmp_path).output
    assert command(model, tmp_path, "--explain", "--passes", "fold-affine, fuse-activation").output.splitlines() == [
        'fuse-activation: removed ReLU "a"; wrote Conv2D "a"',
        'left by fold-affine: Mul "y": Conv2D "a" applies RELU in between',
        f"{tmp_path / 'out'}: 3 operators -> 2; the same outputs on 3 seeded runs",
    ]
    assert types(chef.load(tmp_path / "out")) == ["Conv2D", "Mul"]


def test_command_writes_nothing_if_the_models_differ(tmp_path, monkeypatch):
    class DropRelu(chef.NodeTransform):
        matches = ("ReLU",)

        def transform(self, node):
            return self.bypass(node, node.inputs[0])

    monkeypatch.setitem(pipeline.PASSES, "fuse-activation", DropRelu)
    result = command(build(conv(), op("ReLU", ["h"], "y")), tmp_path)
    assert result.exit_code == 1
    assert 'differs: output "y"' in result.output
    assert not (tmp_path / "out").exists()


def test_command_says_when_it_cannot_verify(tmp_path):
    custom = {"type": "Custom", "custom_code": "Mine", "inputs": ["a"], "output": "y"}
    result = command(build(conv(), op("ReLU", ["h"], "a"), custom, operands={"y": {"shape": [1]}}), tmp_path)
    assert result.exit_code == 0
    assert "3 operators -> 2; not verified: operator 2 (Mine)" in result.output
