# Frames that abut, overlap by whole steps or a part of one, or skip samples. Without prefill, the first run lacks some.
matrix:
  form:
    abutting: {x: [12], size: 4, step: 4}
    whole-steps: {x: [2, 9], size: 9, step: 3}
    part-step: {x: [2, 3, 8], size: 11, step: 8}
    each-sample: {x: [5], size: 3, step: 1}
    skipping: {x: [2, 14], size: 4, step: 7}
  prefill: [false, true]
exclude:
  - {form: [abutting, skipping], prefill: true}
operands:
  x: {type: int16, shape: $form.x}
operations:
  - type: SignalFramer
    inputs: [x]
    outputs: [frames, valid]
    options: {frame_size: $form.size, frame_step: $form.step, prefill: $prefill}
