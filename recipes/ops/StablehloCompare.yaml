# a < b. StableHLO does not broadcast.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  a: {shape: [2, 4, 8]}
  b: {shape: [2, 4, 8]}
operations:
  - type: StablehloCompare
    inputs: [a, b]
    output: y
    options: {comparison_direction: STABLEHLO_COMPARISON_DIRECTION_LT}
