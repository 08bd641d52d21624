# Graphs that look like the approximate Gelu.
matrix:
  case:
    other_coefficient: &base {operands: {x: {shape: [4, 8]}}, cubic: 0.05, half: 0.5, factor: x, outputs: [y]}
    not_halved: {<<: *base, cubic: 0.044715, half: 0.6}
    gate_is_output: {<<: *base, cubic: 0.044715, outputs: [y, gate]}
    adds_an_axis: {<<: *base, cubic: 0.044715, half: [[[0.5]]]}
    other_input: {<<: *base, cubic: 0.044715, factor: other, operands: {x: {shape: [4, 8]}, other: {shape: [4, 8]}}}
operands: $case.operands
operations:
  - {type: Pow, inputs: [x, 3], output: cube}
  - {type: Mul, inputs: [cube, $case.cubic], output: term}
  - {type: Add, inputs: [x, term], output: sum}
  - {type: Mul, inputs: [sum, 0.79788456], output: inner}
  - {type: Tanh, inputs: [inner], output: gate}
  - {type: Add, inputs: [gate, 1], output: raised}
  - {type: Mul, inputs: [$case.factor, raised], output: product}
  - {type: Mul, inputs: [product, $case.half], output: y}
outputs: $case.outputs
test:
  optimize: {passes: [fuse-gelu], leaves: unchanged}
