# LiteRT computes `c` in the memory that `b` shares with `a`, although the last operator has yet to read `a`.
# Fails on: litert, litert-optimized
# Repeat: chef test --suite known-faults -k Reshape-lets-live-tensor-be-overwritten --backend litert
operands:
  x: {shape: [2]}
operations:
  - {type: Add, inputs: [x, 1], output: t}
  - {type: Mul, inputs: [t, 2], output: a}
  - {type: Reshape, inputs: [a, [2]], output: b}
  - {type: Add, inputs: [b, 100], output: c}
  - {type: ReLU, inputs: [c], output: y}
  - {type: ELU, inputs: [a], output: z}
test: {inputs: {x: {values: [0, 1]}}, outputs: {y: {values: [102, 104]}, z: {values: [2, 4]}}}
