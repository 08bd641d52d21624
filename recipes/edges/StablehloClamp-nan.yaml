# NaN in any operand gives NaN, and an infinite bound holds nothing back.
operands:
  x: {shape: [6]}
operations:
  - {type: StablehloClamp, inputs: [[0, .nan, 0, -.inf, 0, 0], x, [6, 6, .nan, 6, .inf, 6]], output: y}
test:
  inputs: {x: {values: [.nan, 1, 2, -30, 30, .inf]}}
