# Each type on both sides of its sign bit, in a length that is no whole number of vectors, and rank 5 with a constant.
id: [$op, types]
matrix:
  op: [StablehloAdd, StablehloMultiply, StablehloMaximum, StablehloMinimum, StablehloAnd, StablehloOr]
  form:
    long: {shape: [257], inputs: [x, {shape: [257], uniform: $type.data}]}
    rank5-constant-first: {shape: [2, 1, 3, 2, 3], inputs: [{shape: [2, 1, 3, 2, 3], uniform: $type.data}, x]}
  type:
    float32: {name: float32, data: [-8, 8]}
    int8: {name: int8, data: [-11, 11]}
    int16: {name: int16, data: [-180, 180]}
    int32: {name: int32, data: [-46000, 46000]}
    int64: {name: int64, data: [-3000000000, 3000000000]}
    bool: {name: bool, data: [0, 1]}
exclude:
  - {form: rank5-constant-first, type: [int8, int16, int64, bool]}
  - {op: [StablehloAnd, StablehloOr], type: float32}
operands:
  x: {type: $type.name, shape: $form.shape}
operations:
  - {type: $op, inputs: $form.inputs, output: y}
test:
  inputs: {x: {uniform: $type.data}}
