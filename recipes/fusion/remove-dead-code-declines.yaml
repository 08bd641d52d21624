# Nothing uses a result of the AssignVariable, and yet the output depends on it and on the Neg.
operands:
  x: {shape: [2, 3]}
  y: {shape: [2, 3], type: float32}
operations:
  - {type: VarHandle, inputs: [], output: handle, options: {shared_name: last}}
  - {type: Neg, inputs: [x], output: negated}
  - {type: AssignVariable, inputs: [handle, negated], outputs: []}
  - {type: ReadVariable, inputs: [handle], output: y}
test:
  optimize: {passes: [remove-dead-code], leaves: unchanged}
