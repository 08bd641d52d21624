# Up to 5 of the best boxes; an overlap of 0.6 drops a box, and a lesser one lowers its score (sigma 0.5).
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  boxes: {shape: [20, 4]}
  scores: {shape: [20]}
operations:
  - {type: NonMaxSuppressionV5, inputs: [boxes, scores, 5, 0.6, 0, 0.5], outputs: [indices, kept_scores, count]}
