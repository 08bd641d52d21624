# Booleans, and narrow and wide integers on both sides of their sign bit.
matrix:
  type:
    bool-all: {name: bool, function: ALL, start: true}
    bool-any: {name: bool, function: ANY, start: false}
    int8: {name: int8, function: MAXIMUM, start: -128}
    uint8: {name: uint8, function: MINIMUM, start: 255}
    int16: {name: int16, function: MAXIMUM, start: -32768}
    int64: {name: int64, function: ADD, start: 5000000000}
operands:
  x: {type: $type.name, shape: [5, 17]}
operations:
  - type: ReduceWindow
    inputs: [x, $type.start, [1, 3], [2, 1], [1, 2]]
    output: y
    options: {reduce_function: $type.function}
