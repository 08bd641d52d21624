# Up to 5 of the best boxes that score above 0 and overlap no better one by 0.3 or more.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  boxes: {shape: [20, 4]}
  scores: {shape: [20]}
operations:
  - {type: NonMaxSuppressionV4, inputs: [boxes, scores, 5, 0.3, 0], outputs: [indices, count]}
