# Windows at and around a power of two, strides that overlap and skip, and samples that no whole window reaches.
matrix:
  form:
    shortest: {x: [7, 1], window: 2, stride: 1}
    power-of-two: {x: [40, 3], window: 16, stride: 8}
    padded: {x: [40, 2], window: 17, stride: 7}
    skipping: {x: [31, 2], window: 5, stride: 9}
    one-frame: {x: [255, 1], window: 255, stride: 300}
  power: {magnitude: {squared: false}, squared: {squared: true}}
operands:
  x: {shape: $form.x}
operations:
  - type: AudioSpectrogram
    inputs: [x]
    output: y
    options: {window_size: $form.window, stride: $form.stride, magnitude_squared: $power.squared}
