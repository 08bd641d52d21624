# Which of five ranges each value lies in.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  x: {shape: [3, 6]}
operations:
  - {type: Bucketize, inputs: [x], output: buckets, options: {boundaries: [-4, -1, 0.5, 3]}}
