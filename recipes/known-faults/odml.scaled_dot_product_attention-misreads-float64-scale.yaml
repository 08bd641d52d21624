# XNNPACK takes the low half of a float64 for the scale. Python's FlexBuffers library writes 0.1 so.
# Fails on: xnnpack, litert-default
# Repeat: chef test --suite known-faults -k odml.scaled_dot_product_attention-misreads-float64-scale --backend xnnpack
operands:
  query: {shape: [1, 1, 1, 1]}
  key: {shape: [1, 2, 1, 1], values: [0, 400]}
  value: {shape: [1, 2, 1, 1], values: [2, 4]}
operations:
  - type: Custom
    custom_code: odml.scaled_dot_product_attention
    inputs: [query, key, value, [[[[0, 0]]]]]
    output: y
    options: {scale: 0.1}
test: {inputs: {query: {constant: 1}}, outputs: {y: {values: [4]}}}
