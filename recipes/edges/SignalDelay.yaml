# No delay, and delays of less than a run, of one and of nearly two, under up to two batch axes.
matrix:
  form:
    none: {x: [9], delay: 0}
    one: {x: [3, 17], delay: 1}
    whole-run: {x: [2, 8], delay: 8}
    nearly-two-runs: {x: [2, 3, 5], delay: 9}
    single-samples: {x: [7, 1], delay: 1}
operands:
  x: {type: int16, shape: $form.x}
operations:
  - {type: SignalDelay, inputs: [x], output: y, options: {delay_length: $form.delay}}
