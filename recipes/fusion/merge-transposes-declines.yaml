# The first permutation is an input.
operands:
  x: {shape: [2, 3]}
  perm: {shape: [2], type: int32}
  h: {shape: [3, 2]}
operations:
  - {type: Transpose, inputs: [x, perm], output: h}
  - {type: Transpose, inputs: [h, [1, 0]], output: y}
test:
  optimize: {passes: [merge-transposes], leaves: unchanged}
