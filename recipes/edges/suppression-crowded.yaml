# Hundreds of random boxes with corners in any order, most of which overlap.
id: [$op, crowded]
matrix:
  op:
    NonMaxSuppressionV4: {type: NonMaxSuppressionV4, inputs: [boxes, scores, 60, 0.3, 0.1], outputs: [y, count]}
    NonMaxSuppressionV5:
      {type: NonMaxSuppressionV5, inputs: [boxes, scores, 40, 0.6, 0.1, 0.4], outputs: [y, kept, count]}
  precision: [float32]
precision: $precision
operands:
  boxes: {shape: [300, 4]}
  scores: {shape: [300]}
operations: [$op]
test:
  inputs: {scores: {uniform: [0, 1]}}
