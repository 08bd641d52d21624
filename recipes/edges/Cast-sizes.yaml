# The common casts at the extreme ranks, on long tensors and on large values.
matrix:
  form:
    image: {from: uint8, to: float32, x: [0, 255]}
    bytes: {from: int8, to: int32, x: [-128, 127]}
    counts: {from: int32, to: float32, x: [-100000, 100000]}
    indices: {from: int64, to: int32, x: [-2000000000, 2000000000]}
    mask: {from: bool, to: float32, x: [false, true]}
    large: {from: float32, to: int32, x: [-2e9, 2e9]}
    larger: {from: float32, to: int64, x: [-9e18, 9e18]}
    unsigned: {from: float32, to: uint32, x: [0, 4.2e9]}
    halves: {from: float32, to: float16, x: [-60000, 60000]}
    real_part: {from: complex64, to: float32, x: [-9, 9]}
  shape: {rank0: [], long_rank6: [3, 1, 3, 1, 1, 31]}
exclude:
  - {form: [bytes, mask, larger, unsigned, indices, real_part], shape: rank0}
operands:
  x: {type: $form.from, shape: $shape}
  y: {type: $form.to}
operations:
  - {type: Cast, inputs: [x], output: y}
test:
  inputs: {x: {uniform: $form.x}}
