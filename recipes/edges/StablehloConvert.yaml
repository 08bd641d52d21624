# Between the kinds of type, with values that both hold: the specification leaves the others open.
matrix:
  pair:
    float32-int32: {from: float32, to: int32, values: [-2.75, -0.5, 0.99, 2.5, 3.5, 2e9]}
    float32-uint8: {from: float32, to: uint8, values: [0, -0.5, 0.99, 127.5, 128, 255.9]}
    float64-uint64: {from: float64, to: uint64, values: [0, 1.5, 4294967296.5, 9007199254740992, 1e19, 7]}
    float32-bool: {from: float32, to: bool, values: [0, -0.0, 0.25, -256, .inf, .nan]}
    int32-bool: {from: int32, to: bool, values: [0, 1, -1, 256, 65536, 0]}
    bool-float32: {from: bool, to: float32, values: [0, 1, 1, 0, 0, 1]}
    int8-int64: {from: int8, to: int64, values: [-128, -1, 0, 1, 127, 5]}
    int64-int16: {from: int64, to: int16, values: [-32768, -1, 0, 1, 32767, 256]}
    uint32-float32: {from: uint32, to: float32, values: [0, 1, 16777216, 2147483648, 4294967040, 7]}
    float16-float64: {from: float16, to: float64, values: [-65504, 0.5, 0.000244140625, -.inf, .nan, 3]}
    float32-float16: {from: float32, to: float16, values: [-65504, 0.5, 0.000244140625, -.inf, .nan, 3]}
    int32-complex128: {from: int32, to: complex128, values: [-1, 0, 1, 2147483647, -5, 9]}
    complex64-float32: {from: complex64, to: float32, values: [1+2j, -3j, 4, -0.5-1j, 7+7j, 2]}
operands:
  x: {type: $pair.from, shape: [6]}
  y: {type: $pair.to}
operations:
  - {type: StablehloConvert, inputs: [x], output: y}
test:
  inputs: {x: {values: $pair.values}}
