# Constants that would grow the file, and values that only seem constant.
matrix:
  case:
    dequantize: &base
      operands: {x: {shape: [32, 32]}}
      operations:
        - {type: Dequantize, inputs: [{type: float16, shape: [32, 32], gaussian: [0, 1]}], output: c}
        - &add {type: Add, inputs: [x, c], output: y}
      outputs: [y]
    fill: {<<: *base, operations: [{type: Fill, inputs: [[32, 32], {values: 1.5}], output: c}, *add]}
    tile: {<<: *base, operations: [{type: Tile, inputs: [{values: [[1, 2]]}, [32, 16]], output: c}, *add]}
    shape_varies:
      <<: *base
      operands: {x: {shape: [-1, 4]}}
      operations:
        - {type: Shape, inputs: [x], output: shape}
        - {type: Fill, inputs: [shape, {values: 1.5}], output: c}
        - *add
    state:
      <<: *base
      operands: {x: {shape: [2]}, old: {shape: [2], type: float32}}
      operations:
        - {type: VarHandle, inputs: [], output: handle, options: {shared_name: total}}
        - {type: AssignVariable, inputs: [handle, x], outputs: []}
        - {type: ReadVariable, inputs: [handle], output: old}
        - {type: Neg, inputs: [old], output: y}
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [fold-constants], leaves: unchanged}
