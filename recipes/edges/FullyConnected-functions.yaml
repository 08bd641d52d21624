# The hybrid kernel alone applies a fused TANH or SIGN_BIT.
matrix:
  function: [TANH, SIGN_BIT]
operands:
  x: {shape: [3, 6]}
  w: {type: int8, shape: [9, 6], uniform: [-127, 127], quant: {scale: 0.001}}
operations:
  - {type: FullyConnected, inputs: [x, w, {shape: [9], uniform: [-1, 1]}], output: y, options: {activation: $function}}
