# Gaussian values. With a seed of its own, the op gives the same ones as in LiteRT.
operations:
  - {type: RandomStandardNormal, inputs: [[3, 5]], output: y, options: {seed: 7, seed2: 11}}
