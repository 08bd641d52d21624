# Shifts that round negative products down, from none, where products saturate, to one past the weights' bits.
matrix:
  form:
    unshifted: {x: [33], size: 33, weights: [-2, 2], shift: 0}
    speech: {x: [1, 480], size: 480, weights: [0, 4096], shift: 12}
    saturating: {x: [2, 3, 17], size: 17, weights: [-32768, 32767], shift: 14}
    halving: {x: [5, 9], size: 9, weights: [-32768, 32767], shift: 16}
    one-weight: {x: [19, 1], size: 1, weights: [100, 120], shift: 7}
operands:
  x: {type: int16, shape: $form.x}
  weights: {type: int16, shape: [$form.size], uniform: $form.weights}
operations:
  - {type: SignalWindow, inputs: [x, weights], output: y, options: {shift: $form.shift}}
