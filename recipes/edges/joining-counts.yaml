# From one operand to more than a kernel's fixed table may hold, with repeated operands and constants among them.
id: [$op, counts]
x-parts:
  - &part {shape: [2, 3, 5], quant: {min: -1, max: 5}}
  - &k {shape: [2, 3, 5], uniform: [-1, 5]}
  - &four {a: *part, b: *part, c: *part, d: *part}
matrix:
  op: [Concatenation, Pack]
  parts:
    one: {operands: {a: *part}, inputs: [a]}
    two: {operands: {a: *part, b: *part}, inputs: [a, b]}
    twice-the-same: {operands: {a: *part}, inputs: [a, a]}
    constant-first: {operands: {a: *part}, inputs: [*k, a]}
    four: {operands: *four, inputs: [a, b, c, d]}
    five: {operands: *four, inputs: [a, b, c, *k, d]}
    ten: {operands: *four, inputs: [a, b, c, d, *k, c, a, d, b, a]}
    seventeen: {operands: *four, inputs: [a, b, c, d, *k, c, a, d, b, a, *k, b, d, c, c, a, d]}
  precision: [float32, int8, uint8, int16]
exclude:
  - {parts: [one, twice-the-same, constant-first, four, ten, seventeen], precision: [uint8, int16]}
precision: $precision
operands: $parts.operands
operations:
  - {type: $op, inputs: $parts.inputs, output: y, options: {axis: -1}}
