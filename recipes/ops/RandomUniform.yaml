# Values in [0, 1). With a seed of its own, the op gives the same ones as in LiteRT.
matrix: {precision: [float32]}
precision: $precision
operations:
  - {type: RandomUniform, inputs: [[3, 5]], output: y, options: {seed: 7, seed2: 11}}
