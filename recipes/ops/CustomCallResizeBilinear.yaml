# An image resized to 10x5 by interpolating between four pixels, as the converter writes tf.image.resize in a StableHLO model.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {shape: [1, 7, 8, 3]}
operations:
  - type: CustomCallResizeBilinear
    inputs: [x, [10, 5]]
    output: y
    options: {custom_attributes: {align_corners: false, half_pixel_centers: true}}
