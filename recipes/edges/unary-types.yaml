# Plain integers up to the ends of their type, zero among them, and doubles that no float32 holds.
id: [$op, types]
matrix:
  op: [Abs, Neg, Sign]
  type:
    int16: {name: int16, x: [-32767, -256, -129, -1, 0, 1, 128, 255, 32767]}
    int32: {name: int32, x: [-2147483647, -16777217, -65536, -1, 0, 1, 32768, 16777217, 2147483647]}
    int64: {name: int64, x: [-9223372036854775807, -4294967296, -65536, -1, 0, 1, 7, 2147483648, 9007199254740993]}
    float64: {name: float64, x: [-1e300, -2.5, -0.5, -1e-300, 0, 1e-300, 0.5, 2.5, 1e300]}
exclude:
  - {op: Abs, type: [int64, float64]}
  - {op: Neg, type: float64}
  - {op: Sign, type: [int16, int64]}
operands:
  x: {type: $type.name, shape: [9]}
operations:
  - {type: $op, inputs: [x], output: y}
test:
  inputs: {x: {values: $type.x}}
