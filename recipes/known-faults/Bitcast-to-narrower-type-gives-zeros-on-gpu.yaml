# The GPU does not compute a Bitcast from float32 to int16 or float16. Its shader does not compile, and the run reports
# no error.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Bitcast-to-narrower-type-gives-zeros-on-gpu --backend gpu
operands:
  x: {shape: [1]}
  y: {type: int16}
operations:
  - {type: Bitcast, inputs: [x], output: y}
test: {inputs: {x: {values: [1]}}, outputs: {y: {values: [[0, 16256]]}}}
