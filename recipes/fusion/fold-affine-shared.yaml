# Two layers share their weights and bias, and each takes another factor.
operands:
  x: {shape: [1, 3, 3, 2]}
  w: {shape: [2, 2, 2, 2], gaussian: [0, 0.5]}
  b: {values: [0.5, -1]}
operations:
  - {type: Conv2D, inputs: [x, w, b], output: first}
  - {type: Conv2D, inputs: [x, w, b], output: second}
  - {type: Mul, inputs: [first, [2, 3]], output: y}
  - {type: Mul, inputs: [second, [-4, 5]], output: z}
test:
  optimize: {passes: [fold-affine], leaves: [Conv2D, Conv2D]}
