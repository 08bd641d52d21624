# TensorFlow's BroadcastTo, as the custom op that tflchef has beside the builtin.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [3, 1]}
operations:
  - {type: Custom, custom_code: BroadcastTo, inputs: [x, [2, 3, 4]], output: y}
