# Frames that abut, overlap once or many times, or outlast a run. int16 sums saturate on the way.
matrix:
  form:
    abutting: {x: [3, 5], step: 5}
    part-step: {x: [2, 3, 11], step: 8}
    many: {x: [9, 7], step: 1}
    outlasting: {x: [2, 2, 1, 17], step: 6}
  type: [float32, int16]
operands:
  x: {type: $type, shape: $form.x}
operations:
  - {type: SignalOverlapAdd, inputs: [x], output: y, options: {frame_step: $form.step}}
