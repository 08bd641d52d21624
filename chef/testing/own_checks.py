"""What every case must pass without a backend: the round trip, and the values in its test block."""

import tempfile
from pathlib import Path

from chef.inspection.differences import differences as model_differences
from chef.model.graph import Model
from chef.model.reader import read_model
from chef.recipe.cases import read_case
from chef.recipe.recovery import recover_recipe
from chef.testing.comparison import Mismatch, Tolerance, differences
from chef.testing.fixtures import Fixture, graph_of, traces
from chef.testing.subjects import Subject


def require_round_trip(model: Model) -> None:
    """Through a .tflite and through a recovered recipe, back to the same model."""
    with tempfile.TemporaryDirectory(prefix="chef-") as folder:
        recover_recipe(read_model(bytes(model))).save(path := Path(folder, "recovered.yaml"))
        if changes := model_differences(model, read_case(path).build(), strict=True):
            raise Mismatch("\n".join(["the round trip through a .tflite and a recipe changes the model", *changes]))


def require_stated_outputs(subject: Subject, fixture: Fixture) -> None:
    stated = subject.dish.test.outputs() if subject.dish.test else {}
    values = traces(fixture)[0]
    actual = {tensor: values[tensor] for tensor in stated}
    if lines := list(differences(graph_of(fixture), actual, stated, Tolerance(fixture.tolerance))):
        raise Mismatch("\n".join(["the outputs are not those of the test block", *lines]))
