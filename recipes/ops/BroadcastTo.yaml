# Repeats a column along its axis of size 1, and along a new leading axis.
operands:
  x: {shape: [3, 1]}
operations:
  - {type: BroadcastTo, inputs: [x, [2, 3, 4]], output: y}
