# floor(x) == levels, broadcast. Without the rounding, drawn floats would never be equal.
operands:
  x: {shape: [16, 1]}
  levels: {values: [-4, -3, -2, -1, 0, 1, 2, 3]}
operations:
  - {type: Floor, inputs: [x], output: whole}
  - {type: Equal, inputs: [whole, levels], output: y}
