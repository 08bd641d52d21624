# The optional parts of an LSTM, alone and together: no input gate (CIFG), peepholes, a projection, layer norms, and
# clips that bite. The forget gate stays open, so that the cell state builds up.
id: [$op, gates]
x-parts:
  - &input {shape: [9, 5], gaussian: [0, 0.4]}
  - &recurrent {shape: [9, $form.outputs], gaussian: [0, 0.4]}
  - &vector {shape: [9], uniform: [-0.7, 1]}
  - &norm {shape: [9], uniform: [0.5, 1.5]}
  - &gate {input: *input, recurrent: *recurrent, bias: *vector, peephole: $form.peephole, norm: $form.norm}
  - &coupled {input: null, recurrent: null, bias: null, peephole: null, norm: null}
  - &projection {shape: [$form.outputs, 9], gaussian: [0, 0.6]}
  - &options {cell_clip: $form.cell_clip, proj_clip: $form.proj_clip, asymmetric_quantize_inputs: $form.asymmetric}
matrix:
  op:
    LSTM: {type: LSTM, x: [3, 5]}
    UnidirectionalSequenceLSTM: {type: UnidirectionalSequenceLSTM, x: [3, 4, 5]}
  form:
    plain: &plain {peephole: null, norm: null, outputs: 9, projection: null, projection_bias: null,
                   cell_clip: 0, proj_clip: 0, asymmetric: false}
    cell-clip: {<<: *plain, cell_clip: 0.5, asymmetric: true}
    peepholes: {<<: *plain, peephole: *vector}
    layer-norm: {<<: *plain, norm: *norm}
    projection: {<<: *plain, outputs: 4, projection: *projection, asymmetric: true}
    projection-clip:
      {<<: *plain, outputs: 11, projection: *projection, projection_bias: {shape: [11], uniform: [-0.3, 0.3]},
       proj_clip: 0.6}
    all: {peephole: *vector, norm: *norm, outputs: 9, projection: *projection, projection_bias: *vector,
          cell_clip: 0.8, proj_clip: 1.2, asymmetric: true}
  input_gate: {own: *gate, coupled: *coupled}
  precision: [float32, int8, int8-weights]
exclude:
  - {form: [layer-norm, projection, projection-clip], input_gate: coupled}
precision: $precision
operands:
  x: {shape: $op.x}
  output_state: {shape: [3, $form.outputs], is_variable: true}
  cell_state: {shape: [3, 9], is_variable: true}
operations:
  - type: $op.type
    inputs: [x, $input_gate.input, *input, *input, *input,
             $input_gate.recurrent, *recurrent, *recurrent, *recurrent,
             $input_gate.peephole, $form.peephole, $form.peephole,
             $input_gate.bias, {shape: [9], uniform: [1, 2]}, *vector, *vector,
             $form.projection, $form.projection_bias, output_state, cell_state,
             $input_gate.norm, $form.norm, $form.norm, $form.norm]
    output: y
    options: *options
test: {inputs: {x: {uniform: [-1.5, 3]}}}
