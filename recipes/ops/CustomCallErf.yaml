# The error function, as the converter writes tf.math.erf in a StableHLO model.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  x: {shape: [2, 8]}
operations:
  - {type: CustomCallErf, inputs: [x], output: y}
