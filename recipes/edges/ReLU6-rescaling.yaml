# A result with a scale and zero point of its own. The signed types are in ReLU6-arithmetics.yaml.
matrix: {type: [uint8]}
operands:
  x: {type: $type, shape: [9, 31], quant: {scale: 0.05, zero_point: 78}}
  y: {quant: {scale: 0.033, zero_point: 38}}
operations:
  - {type: ReLU6, inputs: [x], output: y}
