# Neighbours that a narrower type or an epsilon would merge, and opposite ends whose difference overflows.
id: [$op, extremes]
matrix:
  op: [Equal, NotEqual, Greater, GreaterEqual, Less, LessEqual]
  type:
    float32: {name: float32, levels: [-3e38, -1.0000001, -1, -0.0, 0, 1e-30, 1, 1.0000001, 3e38]}
    int32: {name: int32, levels: [-2147483648, -2147483647, -65536, -1, 0, 256, 16777216, 16777217, 2147483647]}
    int64:
      name: int64
      levels: [-9223372036854775808, -4294967296, -1, 0, 2147483648, 4294967296,
               9007199254740992, 9007199254740993, 9223372036854775807]
operands:
  x: {type: $type.name, shape: [9, 1]}
operations:
  - {type: $op, inputs: [x, $type.levels], output: y}
test:
  inputs: {x: {values: $type.levels}}
