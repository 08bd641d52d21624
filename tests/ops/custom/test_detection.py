"""TFLite_Detection_PostProcess, against LiteRT and TFLM."""

import numpy as np
import pytest
from hypothesis import given

import chef
from chef.errors import Invalid, Unsupported
from chef.formats.flatbuffer import flex
from tests.drawn import inputs_of, specimens
from tests.ops.quantized_cases import SCORE_LEVELS
from tests.oracle import assert_matches, assert_same, litert, one_op, tensor, tflm

OPTIONS = {
    "num_classes": 3,
    "max_detections": 6,
    "max_classes_per_detection": 1,
    "nms_score_threshold": 0.2,
    "nms_iou_threshold": 0.3,
    "y_scale": 10.0,
    "x_scale": 8.0,
    "h_scale": 5.0,
    "w_scale": 4.0,
}


def post_process(kind, count, columns, **changes):
    options = OPTIONS | changes
    quants = [(0.05, 128), (1 / 256, 0), (1 / 256, 0)] if kind == "uint8" else [()] * 3
    shapes = (1, count, 6), (1, count, columns), (count, 4)
    rows = options["max_detections"] * options["max_classes_per_detection"]
    results = [tensor() for _ in range(4)]
    model = one_op("TFLite_Detection_PostProcess", [tensor(kind, s, *q) for s, q in zip(shapes, quants)], results)
    for result, shape in zip(results, [(1, rows, 4), (1, rows), (1, rows), (1,)]):
        result.shape = shape
    operator = next(model.operators())
    operator.custom_code, operator.custom_options = "TFLite_Detection_PostProcess", flex.encode(options)
    return model


@given(specimens("TFLite_Detection_PostProcess"))
def test_post_process(case):
    assert_matches(case.model, inputs_of(case))


@pytest.mark.parametrize("kind", ["float32", "uint8"])
@pytest.mark.parametrize("regular", [False, True])
@pytest.mark.parametrize(
    ("count", "classes", "background", "per_box", "per_class"),
    [(2, 1, 1, 1, 8), (40, 20, 0, 1, 2), (3, 2, 1, 4, 1), (30, 9, 0, 3, 8)],
)
def test_equal_scores_and_rows_past_the_count(kind, regular, count, classes, background, per_box, per_class):
    options = {"max_classes_per_detection": per_box, "detections_per_class": per_class, "use_regular_nms": regular}
    model = post_process(kind, count, classes + background, num_classes=classes, **options)
    generator = np.random.default_rng(count)
    inputs = [
        generator.random((1, count, 6)),
        generator.integers(0, SCORE_LEVELS, (1, count, classes + background)) / SCORE_LEVELS,
        generator.uniform(0.2, 0.9, (count, 4)),
    ]
    inputs = [(x * 256 if kind == "uint8" else x).astype(kind) for x in inputs]
    in_tflm = kind == "float32" and per_box == 1
    for arithmetic, oracle in [("litert", litert), ("tflm", tflm)][: 1 + in_tflm]:
        *expected, (found,) = oracle(model, inputs)
        # The oracles leave the other rows as their memory was.
        rows, room = np.arange(6 * per_box), 1 if regular else per_box
        unwritten = (rows // room >= found) | (rows % room >= classes)
        for result in expected:
            result[0, unwritten] = 0
        assert_same(chef.run(model, inputs, arithmetic=arithmetic), [*expected, np.array([found])])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"num_classes": 7}, r"must have shape \[1, 5, 7\], or \[1, 5, 8\]"),
        ({"num_classes": "three"}, "num_classes must be a number"),
        ({"nms_iou_threshold": 0}, r"must be in \(0, 1\]"),
        ({"use_regular_nms": True, "detections_per_class": 0}, "detections_per_class must be at least 1"),
    ],
)
def test_post_process_refuses_bad_options(changes, message):
    with pytest.raises(Invalid, match=message):
        chef.Runtime(post_process("float32", 5, 4, **changes))


def test_post_process_refuses_what_the_oracles_cannot_do():
    inputs = [np.zeros((1, 1, 6), np.float32), np.ones((1, 1, 3), np.float32), np.array([[0, 0, -1, 1]], np.float32)]
    with pytest.raises(Invalid, match=r"anchor 0, .* has a negative size"):
        chef.run(post_process("float32", 1, 3), inputs)
    with pytest.raises(Unsupported, match="several classes"):
        chef.Runtime(post_process("float32", 5, 4, max_classes_per_detection=2), arithmetic="tflm")
