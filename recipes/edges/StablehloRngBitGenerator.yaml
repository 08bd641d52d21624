# Each algorithm, for words of 32 and 64 bits that fill only part of the last block, and a counter that carries
# into its high word.
matrix:
  form:
    threefry: {algorithm: THREEFRY, size: 2, state: [0x123456789abcdef0, 0xfffffffe]}
    philox: {algorithm: PHILOX, size: 3, state: [0x123456789abcdef0, 0xfffffffe, 0x500000007]}
    default: {algorithm: DEFAULT, size: 2, state: [0xfedcba9876543210, 41]}
  type: [uint32, int32, uint64, int64]
exclude:
  - {form: default, type: [int32, uint64]}
operands:
  state: {type: uint64, shape: [$form.size]}
  bits: {type: $type, shape: [3, 7]}
operations:
  - {type: StablehloRngBitGenerator, inputs: [state], outputs: [next, bits], options: {algorithm: $form.algorithm}}
test:
  inputs: {state: {values: $form.state}}
