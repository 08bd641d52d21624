# The rarer forms: raw int32 sums, int16 by int8, a constant on the left, a scale for each column beside floats, and
# one tensor on both sides.
x-int8: &int8 {type: int8, shape: [2, 5, 17], quant: {scale: 0.03, zero_point: -40}}
x-centred: &centred {type: int8, shape: [2, 9, 17], quant: {scale: 0.02}}
matrix:
  form:
    raw-sums: {inputs: [a, b], operands: {a: {<<: *int8, quant: {scale: 0.03}}, b: *centred, y: {type: int32}}}
    int16-by-int8:
      inputs: [a, b]
      operands: {a: {<<: *int8, type: int16, quant: {scale: 0.0001}}, b: *centred, y: {quant: {scale: 0.001}}}
    constant-left:
      inputs: [a, b]
      operands: {a: {<<: *centred, uniform: [-127, 127]}, b: *int8, y: {quant: {scale: 0.3, zero_point: 17}}}
    constant-left-float: {inputs: [a, b], operands: {a: {shape: [9, 17], gaussian: [0, 1]}, b: {shape: [2, 5, 17]}}}
    column-scales:
      inputs: [a, b]
      operands:
        a: {shape: [2, 5, 17]}
        b: {type: int8, shape: [3, 17], uniform: [-127, 127], quant: {scale: [0.01, 0.002, 0.03]}}
    gram: {inputs: [a, a], operands: {a: *int8, y: {quant: {scale: 0.7, zero_point: -70}}}}
operands: $form.operands
operations:
  - {type: BatchMatMul, inputs: $form.inputs, output: y, options: {adj_y: true}}
