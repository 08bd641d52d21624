# No spatial dimension, one and three, with the features first as PyTorch has them.
matrix:
  rank:
    dense: {x: [3, 17], filter: [5, 17], spatial: [], ones: [], pad: [], reversal: []}
    line: {x: [2, 3, 33], filter: [5, 3, 4], spatial: [2], ones: [1], pad: [3, 0], reversal: [false]}
    volume:
      x: [1, 2, 4, 3, 5]
      filter: [3, 2, 2, 3, 1]
      spatial: [2, 3, 4]
      ones: [1, 1, 1]
      pad: [0, 1, 1, 1, 0, 0]
      reversal: [false, false, false]
operands:
  x: {shape: $rank.x}
  filter: {shape: $rank.filter}
operations:
  - type: StablehloConvolution
    inputs: [x, filter]
    output: y
    options:
      window_strides: $rank.ones
      padding: $rank.pad
      lhs_dilation: $rank.ones
      rhs_dilation: $rank.ones
      window_reversal: $rank.reversal
      input_batch_dimension: 0
      input_feature_dimension: 1
      input_spatial_dimensions: $rank.spatial
      kernel_output_feature_dimension: 0
      kernel_input_feature_dimension: 1
      kernel_spatial_dimensions: $rank.spatial
      output_batch_dimension: 0
      output_feature_dimension: 1
      output_spatial_dimensions: $rank.spatial
      feature_group_count: 1
      batch_group_count: 1
