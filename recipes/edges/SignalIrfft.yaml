# Each radix alone and all together. Integers take their whole range, so that sums wrap.
matrix:
  form:  # fft_length is 2 less than the last size
    radix2: {x: [9, 6]}
    radix3: {x: [2, 3, 20]}
    radix4: {x: [2, 34]}
    radix5: {x: [52]}
    all-radices: {x: [242]}
    speech: {x: [514]}
  type:
    float32: {name: float32, all: [-3, 5]}
    int16: {name: int16, all: [-32768, 32767]}
    int32: {name: int32, all: [-2147483648, 2147483647]}
exclude:
  - {form: [radix3, radix4, radix5], type: float32}
operands:
  x: {type: $type.name, shape: $form.x}
operations:
  - {type: SignalIrfft, inputs: [x], output: y}
test: {inputs: {x: {uniform: $type.all}}}
