# The same width, and narrower and wider types, whose parts are little-endian along the last axis.
matrix:
  form:
    float32_to_int32: {from: float32, to: int32, shape: [3, 13], x: [-9, 9]}
    int32_to_float32: {from: int32, to: float32, shape: [3, 13], x: [1000000000, 1100000000]}
    int32_to_uint32: {from: int32, to: uint32, shape: [7], x: &words [-2147483648, 2147483647]}
    int8_to_uint8: {from: int8, to: uint8, shape: [3, 3, 31], x: [-128, 127]}
    scalar_to_bytes: {from: int32, to: int8, shape: [], x: *words}
    float32_to_bytes: {from: float32, to: uint8, shape: [2, 1, 3, 1, 5], x: [-9, 9]}
    int32_to_halves: {from: int32, to: int16, shape: [3, 5], x: *words}
    int64_to_words: {from: int64, to: uint32, shape: [7], x: [-4000000000000000000, 4000000000000000000]}
    bytes_to_int32: {from: int8, to: int32, shape: [3, 5, 4], x: [-128, 127]}
    bytes_to_scalar: {from: uint8, to: int64, shape: [8], x: [0, 255]}
    halves_to_uint32: {from: int16, to: uint32, shape: [9, 2], x: [-32768, 32767]}
operands:
  x: {type: $form.from, shape: $form.shape}
  y: {type: $form.to}
operations:
  - {type: Bitcast, inputs: [x], output: y}
test:
  inputs: {x: {uniform: $form.x}}
