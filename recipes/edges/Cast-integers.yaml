# Whole ranges of integers to every type: signs are extended, narrower types wrap, and floats round to the nearest.
matrix:
  from:
    int8: {type: int8, x: [-128, -127, -65, -2, -1, 0, 1, 2, 64, 126, 127]}
    uint8: {type: uint8, x: [0, 1, 2, 64, 127, 128, 129, 200, 254, 255, 0]}
    int16: {type: int16, x: [-32768, -257, -256, -129, -1, 0, 1, 128, 256, 2051, 32767]}
    int32: {type: int32, x: [-2147483648, -65536, -32769, -129, -1, 0, 1, 300, 40000, 16777219, 2147483647]}
    uint32: {type: uint32, x: [0, 1, 200, 300, 40000, 65536, 16777219, 2147483647, 2147483648, 3000000001, 4294967295]}
    int64: {type: int64, x: [-9007199254740993, -4294967296, -2147483649, -129, -1, 0, 1, 40000, 2147483648,
      4294967301, 4611686018427387905]}
    bool: {type: bool, x: [true, false, false, true, true, true, false, true, false, false, true]}
  type: [float32, int8, uint8, int16, int32, int64, bool]
exclude:
  - {from: [uint32, bool], type: [int8, int16]}
  - {from: [int8, int16], type: bool}
operands:
  x: {type: $from.type, shape: [11]}
  y: {type: $type}
operations:
  - {type: Cast, inputs: [x], output: y}
test:
  inputs: {x: {values: $from.x}}
