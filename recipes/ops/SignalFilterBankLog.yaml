# 64 * ln(8 * x), as micro_speech ends its features.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {type: uint32, shape: [40]}
operations:
  - {type: SignalFilterBankLog, inputs: [x], output: y, options: {input_correction_bits: 3, output_scale: 64}}
