# Floats are cut toward zero, up to the ends of each type. Any fraction is true, and float16 takes ties to even.
matrix:
  from: [float32, float16, float64]
  type:
    int8: {name: int8, x: [-128.5, -127.75, -2.5, -1.5, -0.75, 0, 0.5, 0.99, 1.5, 126.5, 127.75]}
    uint8: {name: uint8, x: [0, 0.5, 0.99, 1.5, 2.5, 3.75, 127.5, 128.5, 200.75, 254.5, 255.75]}
    int16: {name: int16, x: [-32768, -300.75, -2.5, -1.5, -0.75, 0, 0.99, 1.5, 255.75, 1000.5, 32000]}
    uint16: {name: uint16, x: [0, 0.5, 0.99, 1.5, 2.5, 255.75, 256.5, 1000.5, 32768, 40000, 65504]}
    int32: &wide {name: int32, x: [-65504, -300.75, -2.5, -1.5, -0.75, 0, 0.99, 1.5, 3.5, 1000.5, 40000]}
    int64: {<<: *wide, name: int64}
    bool: {name: bool, x: [0, 0.25, -0.25, 1, -1, -0.0, 256, 0.001, 0, 2, -512]}
    float16: {name: float16, x: [0, 0.1, -0.7, 2049, 2051, -2051, 1.0009, 3e-5, -1e-6, 1e-9, 333.3]}
    float32: {name: float32, x: [0, 0.1, -0.7, 204.9, -20.51, 1, 1.0009, 3e-5, -1e-6, 2, 333.3]}
    float64: {name: float64, x: [0, 0.1, -0.7, 204.9, -20.51, 1, 1.0009, 3e-5, -1e-6, 2, 333.3]}
    complex64: {<<: *wide, name: complex64}
exclude:
  - {from: [float16, float64], type: [uint16, int16, float64, complex64]}
  - {from: float64, type: [int8, uint8, bool, float16]}
operands:
  x: {type: $from, shape: [11]}
  y: {type: $type.name}
operations:
  - {type: Cast, inputs: [x], output: y}
test:
  inputs: {x: {values: $type.x}}
