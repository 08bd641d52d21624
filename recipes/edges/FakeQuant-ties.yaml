# Exact ties go up, also below zero, as levels are counted from the lowest. So does a zero point between two levels.
matrix:
  range:
    on_a_level: {min: -1.25, max: 2.5, bits: 4}
    between_levels: {min: -1.125, max: 2.625, bits: 4}
    sixteen_bits: {min: -16381.25, max: 2.5, bits: 16}
  precision: [float32]
precision: $precision
operands:
  x: {shape: [13]}
operations:
  - {type: FakeQuant, inputs: [x], output: y, options: {min: $range.min, max: $range.max, num_bits: $range.bits}}
test:
  inputs: {x: {values: [-9, -1.125, -0.875, -0.625, -0.375, -0.125, 0, 0.125, 0.375, 0.625, 0.875, 2.375, 9]}}
