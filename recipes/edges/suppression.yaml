# Box 1 overlaps box 0 by exactly a half, and box 2 overlaps box 1 by more, but survives once that is dropped.
# Box 4 is box 3 with its corners swapped, box 6 lies inside box 5, and box 7 scores exactly 0.25.
id: [$op, thresholds]
matrix:
  op:
    NonMaxSuppressionV4:
      {type: NonMaxSuppressionV4, inputs: [boxes, scores, $form.most, $form.iou, $form.least], outputs: [y, count]}
    NonMaxSuppressionV5:
      type: NonMaxSuppressionV5
      inputs: [boxes, scores, $form.most, $form.iou, $form.least, $form.sigma]
      outputs: [y, kept, count]
  form:
    on-the-thresholds: {most: 8, iou: 0.5, least: 0.25, sigma: 0}
    best-three: {most: 3, iou: 0.45, least: 0, sigma: 0}
    more-than-boxes: {most: 12, iou: 0.7, least: -1, sigma: 0}
    strict: {most: 6, iou: 0.1, least: 0.1, sigma: 0}
    soft: {most: 9, iou: 1, least: 0.2, sigma: 0.25}
    soft-and-hard: {most: 7, iou: 0.55, least: 0.05, sigma: 0.6}
  precision: [float32]
exclude:
  - {op: NonMaxSuppressionV4, form: [soft, soft-and-hard]}
precision: $precision
operands:
  boxes: {shape: [9, 4]}
  scores: {shape: [9]}
operations: [$op]
test:
  inputs:
    boxes:
      values: [[0, 0, 1, 6], [0, 2, 1, 8], [0, 3, 1, 9], [-5, -4, -3, -1], [-3, -1, -5, -4],
               [4, 4, 8, 8], [5, 5, 7, 7], [10, 0, 11, 1], [12, 2, 13, 3]]
    scores: {values: [0.9, 0.8, 0.7, 0.5, 0.6, 0.95, 0.4, 0.25, -0.5]}
