# Sorts each row in ascending order.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  x: {shape: [3, 7]}
operations:
  - {type: StablehloSort, inputs: [x], output: y, options: {dimension: 1, is_stable: true, comparator: less}}
graphs:
  less:
    operands:
      a: {shape: []}
      b: {shape: []}
    operations:
      - type: StablehloCompare
        inputs: [a, b]
        output: comes_first
        options: {comparison_direction: STABLEHLO_COMPARISON_DIRECTION_LT}
