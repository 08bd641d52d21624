# TFLM crashes on an fft_length of 2, or with a prime factor above 5: its kissfft gets no memory for other radices.
# Fails on: tflm
# Repeat: chef test --suite known-faults -k SignalRfft-length-with-factor-7-crashes --backend tflm
operands:
  x: {shape: [1]}
operations:
  - {type: SignalRfft, inputs: [x], output: y, options: {fft_length: 14}}
test: {inputs: {x: {values: [1]}}, outputs: {y: {values: [1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0]}}}
