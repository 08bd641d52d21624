# No output depends on the Exp or the Neg.
operands:
  x: {shape: [2, 3]}
operations:
  - {type: Abs, inputs: [x], output: y}
  - {type: Exp, inputs: [y], output: unread}
  - {type: Neg, inputs: [unread], output: unused}
outputs: [y]
test:
  optimize: {passes: [remove-dead-code], leaves: [Abs]}
