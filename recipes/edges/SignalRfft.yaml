# Each radix alone and all together, and padding. Integers take their whole range, so that sums may wrap.
matrix:
  form:
    radix2: {x: [9, 4], length: 4}
    radix3: {x: [2, 3, 18], length: 18}
    radix4: {x: [2, 32], length: 32}
    radix5: {x: [50], length: 50}
    all-radices: {x: [233], length: 240}
    speech: {x: [480], length: 512}
  type:
    float32: {name: float32, all: [-3, 5]}
    int16: {name: int16, all: [-32768, 32767]}
    int32: {name: int32, all: [-2147483648, 2147483647]}
exclude:
  - {form: [radix3, radix4, radix5], type: float32}
operands:
  x: {type: $type.name, shape: $form.x}
operations:
  - {type: SignalRfft, inputs: [x], output: y, options: {fft_length: $form.length}}
test: {inputs: {x: {uniform: $type.all}}}
