# A padded 3 by 3 convolution with stride 2, of NHWC images with an HWIO filter.
matrix: {precision: [float32, float16, float16-weights]}
precision: $precision
operands:
  x: {shape: [1, 6, 7, 3]}
  filter: {shape: [3, 3, 3, 4], gaussian: [0, 0.3]}
operations:
  - type: StablehloConvolution
    inputs: [x, filter]
    output: y
    options:
      window_strides: [2, 2]
      padding: [0, 1, 1, 1]
      lhs_dilation: [1, 1]
      rhs_dilation: [1, 1]
      window_reversal: [false, false]
      input_batch_dimension: 0
      input_spatial_dimensions: [1, 2]
      input_feature_dimension: 3
      kernel_spatial_dimensions: [0, 1]
      kernel_input_feature_dimension: 2
      kernel_output_feature_dimension: 3
      output_batch_dimension: 0
      output_spatial_dimensions: [1, 2]
      output_feature_dimension: 3
      feature_group_count: 1
      batch_group_count: 1
