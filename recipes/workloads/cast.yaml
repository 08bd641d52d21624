# Between the two float types. 2049 lies halfway between two float16 values, and goes to the even one.
matrix:
  cast:
    float16-to-float32: {from: float16, to: float32, x: [[0, -1.5, 0.0999755859375], [2048, 65504, 5.9604645e-8]]}
    float32-to-float16: {from: float32, to: float16, x: [[0, -1.5, 0.1], [2049, 65519, 4e-8]]}
operands:
  x: {type: $cast.from, shape: [2, 3]}
operations:
  - {type: Cast, inputs: [x], output: y, options: {out_data_type: $cast.to}}
test:
  inputs: {x: {values: $cast.x}}
  outputs: {y: {values: [[0, -1.5, 0.0999755859375], [2048, 65504, 5.9604645e-8]]}}
  tolerance: 0
