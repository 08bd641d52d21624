# Each row counts from 0 to 7. The result declares its shape and type.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  y: {type: float32, shape: [4, 8]}
operations:
  - {type: StablehloIota, output: y, options: {iota_dimension: 1}}
