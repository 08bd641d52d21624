# A condition for each value and one for all, on types of each width.
matrix:
  condition:
    each: {shape: [3, 11], uniform: [0, 1]}
    all_true: true
    all_false: false
  type: [float32, bool, int16, int64, complex64]
exclude:
  - {condition: [all_true, all_false], type: [bool, int16, int64, complex64]}
operands:
  a: &operand {type: $type, shape: [3, 11]}
  b: *operand
operations:
  - {type: StablehloSelect, inputs: [$condition, a, b], output: y}
