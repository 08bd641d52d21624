"""The op that ends an SSD object detector."""

import math
from typing import NamedTuple

import numpy as np

from chef.errors import Invalid
from chef.model import Quantization, Tensor
from chef.model.types import FLOAT32, UINT8, Array, Shape, TensorType
from chef.numerics import boxes as nms
from chef.ops.base import Node, OpChef
from chef.ops.common.checks import require_rank, require_scales, same_type
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.encodings import Encoding, Encodings
from chef.ops.registry import register
from chef.ops.roles import POSITIVE, Domain


class Settings(NamedTuple):
    """The options of TFLite_Detection_PostProcess, with the values that stock kernels give to those left out."""

    num_classes: int = 0
    max_detections: int = 0
    max_classes_per_detection: int = 0
    detections_per_class: int = 100
    use_regular_nms: bool = False
    nms_score_threshold: float = 0.0
    nms_iou_threshold: float = 0.0
    y_scale: float = 0.0
    x_scale: float = 0.0
    h_scale: float = 0.0
    w_scale: float = 0.0

    def suppress(self, boxes: Array, scores: Array, most: int) -> Array:
        return nms.suppress(boxes, scores, most, self.nms_iou_threshold, self.nms_score_threshold)


def _real(values: Array, tensor: Tensor) -> Array:
    if tensor.type == FLOAT32:
        return values
    return (values.astype(np.float32) - np.float32(tensor.zero_point)) * np.float32(tensor.scale)


def _drawn_settings(draw: Draw, classes: int) -> Settings:
    is_regular = draw.option("use_regular_nms", (False, True))
    return Settings(
        num_classes=classes,
        max_detections=draw.size(2, 33),
        # No kernel writes the rows for more classes than that.
        max_classes_per_detection=1 if is_regular or not draw.chance(0.3) else draw.integer(1, min(classes, 4)),
        detections_per_class=draw.choice((100, 1, 2, 5)),
        use_regular_nms=is_regular,
        nms_score_threshold=draw.choice((0.5, 60.5, 150.5)) / 256,
        nms_iou_threshold=draw.real(0.05, 0.8),
        **{name: float(draw.choice((10, 5, 8, 4))) for name in ("y_scale", "x_scale", "h_scale", "w_scale")},
    )


def _holding(
    stored: Array, scale: float, zero_point: int, kind: TensorType, constant: bool = False
) -> tuple[Operand, Array]:
    """An operand of either type with the numbers that those bytes stand for, and the numbers."""
    real, quant = ((stored - zero_point) * scale).astype(np.float32), Quantization.of(scale, zero_point)
    return given(stored, kind, constant)._replace(quant=quant) if kind == UINT8 else given(real, kind, constant), real


@register
class DetectionPostProcess(OpChef):
    """Decodes an SSD's boxes against its anchors and keeps the best. Rows past the count are zeros."""

    name = "TFLite_Detection_PostProcess"
    code = "CUSTOM"
    operands = ("box_encodings", "class_predictions", "anchors")
    results = ("boxes", "classes", "scores", "count")
    accepts = (FLOAT32, UINT8)
    result_type = FLOAT32
    drawn_precisions = ("float32", "uint8")
    frequency = 0.4
    defined_by = ("definition", "decoded", "by_class", "by_best_score")

    def definition(self, op: Node, *operands: Array) -> list[Array]:
        """uint8 operands take their real values, f((x - z) * s). The scores are the last `num_classes` columns of the
        predictions. The results have the box, the class and the score of each detection, the best first, and their
        count. Stock kernels leave the other rows unwritten, where chef has zeros.

        To suppress is to visit the boxes whose score is at least `nms_score_threshold`, the best first and equal ones
        in their order, and to keep each whose intersection over union with every kept one is at most
        `nms_iou_threshold`. That ratio is 0 if either box has no area.

        Upstream: DecodeCenterSizeBoxes and NonMaxSuppressionMultiClass in detection_postprocess.cc.
        """
        settings, count = self.settings(op), op.input().shape[1]
        encodings, predictions, anchors = map(_real, operands, op.inputs)
        boxes = self.decoded(encodings[0, :, :4], anchors.ravel()[: 4 * count].reshape(count, 4), settings)
        scores = predictions[0, :, -settings.num_classes :]
        rows, classes = self.detections(boxes, scores, settings)
        room = 1 if settings.use_regular_nms else settings.max_classes_per_detection
        places = np.arange(len(rows))[:, None] * room + np.arange(classes.shape[1])
        results = [np.zeros(result.shape, np.float32) for result in op.outputs[:3]]
        for result, values in zip(results, (boxes[rows], classes, scores[rows, classes])):
            result[0, places] = values
        return [*results, np.array([len(rows)], np.float32)]

    def decoded(self, encodings: Array, anchors: Array, settings: Settings) -> Array:
        """An encoding (y, x, h, w) and its anchor (Y, X, H, W) give a box with the centre y / y_scale * H + Y and the
        half height exp(h / h_scale) * H / 2, and likewise across. Both are worked out in float64 and rounded to
        float32. The box is (top, left, bottom, right), and a negative size is an error.
        """
        offsets = encodings / np.array([settings.y_scale, settings.x_scale, settings.h_scale, settings.w_scale])
        centres = (offsets[:, :2] * anchors[:, 2:] + anchors[:, :2]).astype(np.float32)
        halves = (0.5 * np.exp(offsets[:, 2:]) * anchors[:, 2:]).astype(np.float32)
        boxes = np.hstack([centres - halves, centres + halves])
        if (inverted := np.flatnonzero((boxes[:, :2] > boxes[:, 2:]).any(1))).size:
            first = inverted[0]
            raise Invalid(f"anchor {first}, {anchors[first].tolist()}, has a negative size", operand="anchors")
        return boxes

    def detections(self, boxes: Array, scores: Array, settings: Settings) -> tuple[Array, Array]:
        """The numbers of the chosen boxes as a column, and a row of classes for each."""
        return (self.by_class if settings.use_regular_nms else self.by_best_score)(boxes, scores, settings)

    def by_class(self, boxes: Array, scores: Array, settings: Settings) -> tuple[Array, Array]:
        """With `use_regular_nms`, each class is suppressed alone, and keeps up to `detections_per_class` boxes. The
        detections are the best `max_detections` of all these; of equal ones, the lower class comes first.
        """
        most = min(settings.detections_per_class, settings.max_detections)
        kept = [settings.suppress(boxes, column, most) for column in scores.T]
        rows, classes = np.concatenate(kept), np.repeat(np.arange(len(kept)), [*map(len, kept)])
        best = np.argsort(-scores[rows, classes], kind="stable")[: settings.max_detections]
        return rows[best, None], classes[best, None]

    def by_best_score(self, boxes: Array, scores: Array, settings: Settings) -> tuple[Array, Array]:
        """Without it, the boxes are suppressed once, each by its best score, and up to `max_detections` are kept.
        Each gets `max_classes_per_detection` rows, for its best classes. Equal scores are in the order that
        std::partial_sort of GNU's C++ library leaves.
        """
        rows = settings.suppress(boxes, scores.max(1), settings.max_detections)
        count = min(settings.max_classes_per_detection, settings.num_classes)
        classes = [nms.partial_argsort(scores[row], count) for row in rows]
        return rows[:, None], np.array(classes, np.intp).reshape(len(rows), count)

    def settings(self, op: Node) -> Settings:
        values = {}
        for name, default in Settings._field_defaults.items():
            value = op.options.get(name, default)
            is_real = isinstance(default, float)
            if not isinstance(value, int | float) or not (is_real or math.isfinite(value)):
                raise Invalid(f"its {name} must be a number, not {value!r}", option=name)
            values[name] = float(np.float32(value)) if is_real else type(default)(value)
        return Settings(**values)  # type: ignore[arg-type]

    def check(self, op: Node) -> None:
        super().check(op)
        same_type(op.input("box_encodings"), op.input("anchors"))
        op.require_type("class_predictions", FLOAT32, UINT8)
        require_scales(*(tensor for tensor in op.inputs if tensor.type == UINT8))
        settings = self.settings(op)
        regular = settings.use_regular_nms
        least = {"num_classes": 1, "max_detections": int(regular), "max_classes_per_detection": 1}
        for name, bound in (least | ({"detections_per_class": 1} if regular else {})).items():
            if (value := getattr(settings, name)) < bound:
                raise Invalid(f"its {name} must be at least {bound}, not {value}", option=name)
        if not 0 < (threshold := settings.nms_iou_threshold) <= 1:
            raise Invalid(f"its nms_iou_threshold must be in (0, 1], not {threshold:g}", option="nms_iou_threshold")

    def shapes(self, op: Node) -> list[Shape]:
        settings = self.settings(op)
        batch, count, coordinates = require_rank(op, "box_encodings", 3)
        if batch != 1 or coordinates < 4:
            raise Invalid(f"{op.input()} must have shape [1, boxes, 4 or more]", operand=0)
        predictions, classes = op.input("class_predictions"), settings.num_classes
        if predictions.shape not in ((1, count, classes), (1, count, classes + 1)):
            expected = f"[1, {count}, {classes}], or [1, {count}, {classes + 1}] with a background class"
            raise Invalid(f"{predictions} must have shape {expected}", operand="class_predictions")
        require_rank(op, "anchors", 2)
        if op.input("anchors").size < 4 * count:
            raise Invalid(f"{op.input('anchors')} must have shape [{count}, 4]", operand="anchors")
        rows = settings.max_detections * settings.max_classes_per_detection
        return [(1, rows, 4), (1, rows), (1, rows), (1,)]

    def domain(self, op: Node, position: int) -> Domain | None:
        return POSITIVE if self.role(position).name == "anchors" else None

    def encodings(self, op: Node, kind: TensorType) -> Encodings:
        return dict.fromkeys(op.outputs, Encoding(FLOAT32))

    def draw(self, draw: Draw) -> Instance:
        """No two scores are equal. There are detections for all rows, since stock kernels leave the rest unwritten."""
        count = draw.size(3, 65)
        classes = draw.size(most=255 // count - 1)
        columns, settings = classes + draw.chance(), _drawn_settings(draw, classes)
        levels = np.argsort(draw.array((256,), 0, 1 << 30))[: count * columns].reshape(1, count, columns)
        offsets = draw.array((1, count, draw.choice((4, 6), (4, 1))), 0, 255)
        score_type = draw.choice((UINT8, FLOAT32), (4, 1)) if draw.type == UINT8 else FLOAT32
        first, encodings = _holding(offsets, 1 / 32, draw.integer(100, 150), draw.type)
        second, scores = _holding(levels, 1 / 256, draw.choice((0, 9)), score_type)
        third, anchors = _holding(
            draw.array((count, 4), 60, 200), 1 / 256, draw.choice((0, 20)), draw.type, draw.chance(0.8)
        )
        boxes = self.decoded(encodings[0, :, :4], anchors, settings)
        nudged = (settings._replace(nms_iou_threshold=settings.nms_iou_threshold + step) for step in (-1e-4, 1e-4))
        rows, same_rows = (self.detections(boxes, scores[0, :, -classes:], each)[0] for each in nudged)
        draw.require(len(rows) and np.array_equal(rows, same_rows))
        return Instance([first, second, third], settings._replace(max_detections=len(rows))._asdict(), 4)
