# A read before any assignment gives zeros in TFLM, and is an error in LiteRT.
operands:
  x: {shape: [2, 5]}
  before: {shape: [2, 5]}
operations:
  - {type: VarHandle, output: total}
  - {type: ReadVariable, inputs: [total], output: before}
  - {type: Add, inputs: [before, x], output: y}
  - {type: AssignVariable, inputs: [total, y]}
outputs: [y]
test: {arithmetic: tflm}
