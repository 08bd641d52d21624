# pot_scale_int16 with one scale, where the sum only saturates, and with scales that allow no shift.
id: [$op, shifts]
matrix:
  op: [Add, Sub]
  scales:
    equal: {a: 0.000244140625, b: 0.000244140625}
    no_powers_of_two: {a: 0.00021, b: 0.00013}
  precision: [int16]
precision: $precision
operands:
  a: {shape: [5, 31], quant: {scale: $scales.a}}
  b: {shape: [5, 31], quant: {scale: $scales.b}}
  y: {quant: {scale: 0.000244140625}}  # 2^-12
operations:
  - {type: $op, inputs: [a, b], output: y, options: {pot_scale_int16: true}}
