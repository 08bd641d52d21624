# Each option of the window, with each kind of group, in a layout where no dimension is in its usual place.
matrix:
  window:
    strided: {strides: [2, 3], pad: [1, 2, 0, 1], lhs: [1, 1], rhs: [1, 1], reversal: [false, false]}
    transposed: {strides: [1, 1], pad: [2, 1, 1, 1], lhs: [2, 3], rhs: [1, 1], reversal: [true, false]}
    dilated-cropped: {strides: [1, 2], pad: [-1, 2, 3, -2], lhs: [1, 2], rhs: [2, 3], reversal: [false, true]}
  groups:
    whole: {filter: [4, 2, 6, 3], feature: 1, batch: 1}
    feature-groups: {filter: [2, 2, 6, 3], feature: 2, batch: 1}
    batch-groups: {filter: [4, 2, 6, 3], feature: 1, batch: 3}
  types:
    float32: {operands: float32, result: float32, precision: [DEFAULT, DEFAULT]}
    int8-to-int32: {operands: int8, result: int32, precision: [HIGHEST, HIGHEST]}
exclude:
  - {window: [transposed, dilated-cropped], types: int8-to-int32}
operands:
  x: {type: $types.operands, shape: [4, 7, 6, 5]}
  filter: {type: $types.operands, shape: $groups.filter, uniform: [-100, 100]}
  y: {type: $types.result}
operations:
  - type: StablehloConvolution
    inputs: [x, filter]
    output: y
    options:
      window_strides: $window.strides
      padding: $window.pad
      lhs_dilation: $window.lhs
      rhs_dilation: $window.rhs
      window_reversal: $window.reversal
      input_batch_dimension: 2
      input_spatial_dimensions: [3, 1]
      input_feature_dimension: 0
      kernel_spatial_dimensions: [3, 1]
      kernel_input_feature_dimension: 0
      kernel_output_feature_dimension: 2
      output_batch_dimension: 1
      output_spatial_dimensions: [0, 2]
      output_feature_dimension: 3
      feature_group_count: $groups.feature
      batch_group_count: $groups.batch
      precision_config: $types.precision
