# Weights of less than a byte. With an odd count, rows start inside a byte and the last byte is partly empty.
id: [$op, packed]
matrix:
  op: [Dequantize, Cast]
  type:
    int4: {name: int4, all: [-8, 7], quant: {scale: 0.4, zero_point: -2}}
    uint4: {name: uint4, all: [0, 15], quant: {scale: 0.4, zero_point: 6}}
    int2: {name: int2, all: [-2, 1], quant: {scale: 0.7, zero_point: -1}}
    rows_int4: {name: int4, all: [-8, 7], quant: {scale: [0.1, 0.9, 0.3], quantized_dimension: 0}}
    columns_int4: {name: int4, all: [-8, 7], quant: {scale: [0.1, 0.9, 0.3], quantized_dimension: 2}}
exclude:
  - {op: Cast, type: [rows_int4, columns_int4]}
operands:
  w: {type: $type.name, shape: [3, 7, 3], uniform: $type.all, quant: $type.quant}
  y: {type: float32}
operations:
  - {type: $op, inputs: [w], output: y}
