# TensorFlow's BroadcastTo, as the custom op that tflchef has beside the builtin.
operands:
  x: {shape: [3, 1]}
operations:
  - {type: Custom, custom_code: BroadcastTo, inputs: [x, [2, 3, 4]], output: y}
