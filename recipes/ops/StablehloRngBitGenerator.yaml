# Random words from a key and a counter. Only its declaration gives the shape of the bits.
matrix: {precision: [float32]}
precision: $precision
operands:
  state: {type: uint64, shape: [2]}
  bits: {type: uint32, shape: [3, 4]}
operations:
  - {type: StablehloRngBitGenerator, inputs: [state], outputs: [next_state, bits], options: {algorithm: THREEFRY}}
