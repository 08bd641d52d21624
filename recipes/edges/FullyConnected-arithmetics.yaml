# LiteRT multiplies a sum in float64 and rounds once; TFLM multiplies in fixed point and rounds twice.
operands:
  x: {type: int8, shape: [16, 4], quant: {scale: 0.1}}
  w: {type: int8, shape: [8, 4], uniform: [-3, 3], quant: {scale: 0.3}}
  y: {quant: {scale: 0.1}}
operations:
  - {type: FullyConnected, inputs: [x, w, {shape: [8], uniform: [-50, 50]}], output: y}
test: {inputs: {x: {uniform: [-90, 90]}}}
