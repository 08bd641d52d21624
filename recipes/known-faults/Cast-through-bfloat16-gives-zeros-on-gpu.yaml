# The GPU does not compute a Cast to bfloat16 and back. Its shader does not compile, and the run reports no error.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Cast-through-bfloat16-gives-zeros-on-gpu --backend gpu
operands:
  x: {shape: [1, 2]}
operations:
  - {type: Cast, inputs: [x], output: h, options: {out_data_type: bfloat16}}
  - {type: Cast, inputs: [h], output: y, options: {out_data_type: float32}}
test: {inputs: {x: {values: [[1, 2]]}}, outputs: {y: {values: [[1, 2]]}}}
