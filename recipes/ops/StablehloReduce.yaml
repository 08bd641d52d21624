# The sum of each row, starting from 0.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  x: {shape: [4, 7]}
operations:
  - {type: StablehloReduce, inputs: [x, 0], output: y, options: {dimensions: [1], body: add}}
graphs:
  add:
    operands:
      a: {shape: []}
      b: {shape: []}
    operations:
      - {type: StablehloAdd, inputs: [a, b], output: sum}
