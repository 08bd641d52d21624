# All bins or a part of them, and the one sum that passes int32.
matrix:
  form:
    all: {x: [66], start: 0, end: 33, values: {uniform: [-32768, 32767]}}
    middle: {x: [514], start: 5, end: 241, values: {uniform: [-32768, 32767]}}
    last: {x: [8], start: 3, end: 4, values: {uniform: [-32768, 32767]}}
    extremes: {x: [8], start: 0, end: 4, values: {values: [-32768, -32768, 32767, 32767, -32768, 0, 0, -1]}}
operands:
  x: {type: int16, shape: $form.x}
operations:
  - {type: SignalEnergy, inputs: [x], output: y, options: {start_index: $form.start, end_index: $form.end}}
test: {inputs: {x: $form.values}}
