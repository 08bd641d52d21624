import re

import pytest
from click.testing import CliRunner

from chef.cli.main import main
from chef.formats.flatbuffer import flex
from chef.inspection.show.rendering import render
from chef.model import Model, Operator, Subgraph
from tests.inspection.models import named, residual

NAME = "model/" * 50 + "conv_1"


def wide_model():
    model = residual()
    named(model, "first").name = model.description = NAME
    options = flex.encode({f"option_{number}": number for number in range(30)})
    model.subgraphs[0].operators.append(Operator("CUSTOM", [], [], custom_code="Long" * 20, custom_options=options))
    model.subgraphs.append(Subgraph())
    return model


@pytest.mark.parametrize("width", [40, 60, 80, 120, 200])
def test_a_table_fits_and_loses_only_the_starts_of_names(width):
    model = wide_model()
    lines = render(model, "table", width).splitlines()
    assert max(map(len, lines)) <= width
    assert next(line for line in lines if "Conv2D" in line).endswith("conv_1")
    whole, fitted = ({*re.split(r"[\s;:]+", text)} for text in (render(model, "table"), " ".join([*lines, ""])))
    assert whole - fitted <= {NAME, "Long" * 20, "options"}


def test_a_table_that_fits_is_as_in_a_pipe():
    assert render(residual(), "table", 200) == render(residual(), "table")


@pytest.mark.parametrize(("columns", "is_whole"), [(None, True), ("100", False)])
def test_a_pipe_gets_whole_names_unless_columns_is_set(tmp_path, columns, is_whole):
    wide_model().save(path := tmp_path / "m.tflite")
    output = CliRunner().invoke(main, ["show", str(path)], env={"COLUMNS": columns}, catch_exceptions=False).output
    assert (NAME in output) == is_whole


def test_an_enum_value_does_not_repeat_its_type():
    options = {"comparison_direction": "STABLEHLO_COMPARISON_DIRECTION_LT"}
    compare = Operator("STABLEHLO_COMPARE", [], [], options, "StablehloCompareOptions")
    assert "comparison_direction=LT compare_type=NOTYPE" in render(Model([Subgraph([], [compare])]), "table")
