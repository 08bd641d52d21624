# Two operands and two results, whose order matters, under a name that no backend knows.
matrix: {precision: [float32, int8, int16]}
precision: $precision
operands:
  a: {shape: [2, 17], quant: {min: -1, max: 5}}
  b: {shape: [2, 17], quant: {min: -4, max: 2}}
operations:
  - {type: StablehloComposite, inputs: [a, b], outputs: [y, z], options: {name: example.pair, decomposition: both}}
graphs:
  both:
    operands: {a: {shape: [2, 17]}, b: {shape: [2, 17]}}
    operations:
      - {type: Sub, inputs: [a, b], output: difference}
      - {type: Add, inputs: [a, b], output: sum}
