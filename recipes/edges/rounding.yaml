# Halves, whole numbers, their nearest neighbours, and floats too large for an int32. Round takes ties to even.
id: [$op, edges]
matrix:
  op: [Round, Floor, Ceil]
  data:
    halves: [-4.5, -3.5, -2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 3.5, 4.5, -3, -2, -1, 0, 1, 2, 3]
    neighbours: [0.49999997, -0.49999997, 0.50000006, -0.50000006, 0.99999994, -0.99999994, 1.0000001, -1.0000001,
      2.4999998, 2.5000002, -2.4999998, -2.5000002, 1e-20, -1e-20, 1.4999999, 3.4999998, -3.4999998]
    thousands: [127.5, 128.5, -128.5, -129.5, 255.5, 256.5, 300.25, -300.25, 300.75, -300.75, 2048.5, 2049.5,
      -2049.5, 4097, -4097, 1000.5, -1001.5]
    large: [32767.5, -32768.5, 65536.5, 4194304.5, -4194305.5, 8388607.5, -8388607.5, 8388609, -8388609, 16777215,
      2147483648, -2147483904, 3e9, -3e9, 5e9, -5e9, 1e10]
  precision: [float32, float16]
exclude:
  - {data: [neighbours, thousands, large], precision: float16}
precision: $precision
operands:
  x: {shape: [17]}
operations:
  - {type: $op, inputs: [x], output: y}
test:
  inputs: {x: {values: $data}}
