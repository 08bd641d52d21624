# Each pair of stored types, with a result that is coarser, finer so that it saturates, or exactly halved, with ties.
x-types:
  - &int8 {type: int8, zero_point: -37, scale: 0.25, all: [-128, 127]}
  - &uint8 {type: uint8, zero_point: 150, scale: 0.25, all: [0, 255]}
  - &int16 {type: int16, zero_point: 0, scale: 0.25, all: [-300, 300]}
  - &int16_full {type: int16, zero_point: 0, scale: 0.001, all: [-32768, 32767]}
  - &int32 {type: int32, zero_point: 0, scale: 0.0005, all: [-65000, 65000]}
  - &to_int8 {type: int8, zero_point: 21, same: 0.25, coarser: 0.37, finer: 0.13, ties: 0.5}
  - &to_uint8 {type: uint8, zero_point: 99, same: 0.25, coarser: 0.37, finer: 0.13, ties: 0.5}
  - &to_int16 {type: int16, zero_point: 0, same: 0.25, coarser: 0.0017, finer: 0.0006, ties: 0.5}
  - &to_int32 {type: int32, zero_point: 0, same: 0.25, coarser: 0.0017, finer: 0.00001, ties: 0.5}
matrix:
  from: {int8: *int8, uint8: *uint8, small_int16: *int16, int16: *int16_full, int32: *int32}
  form: {same_scale: $type.same, coarser: $type.coarser, finer: $type.finer, ties: $type.ties}
  type: {int8: *to_int8, uint8: *to_uint8, int16: *to_int16, int32: *to_int32}
exclude:
  - {from: [small_int16, int16, int32], type: uint8}
  - {from: [int8, uint8, int32], type: int32}
  - {from: small_int16, form: [coarser, finer]}
  - {from: [int16, int32], form: [same_scale, ties]}
operands:
  x: {type: $from.type, shape: [3, 11, 31], quant: {scale: $from.scale, zero_point: $from.zero_point}}
  y: {type: $type.type, quant: {scale: $form, zero_point: $type.zero_point}}
operations:
  - {type: Quantize, inputs: [x], output: y}
test:
  inputs: {x: {uniform: $from.all}}
