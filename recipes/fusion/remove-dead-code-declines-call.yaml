# Nothing uses the result of the call, and yet its graph assigns the variable that the output reads.
operands:
  x: {shape: [2, 3]}
  y: {shape: [2, 3], type: float32}
operations:
  - {type: StablehloComposite, inputs: [x], outputs: [unused], options: {name: example.store, decomposition: store}}
  - {type: VarHandle, output: handle, options: {shared_name: last}}
  - {type: ReadVariable, inputs: [handle], output: y}
outputs: [y]
graphs:
  store:
    operands: {x: {shape: [2, 3]}}
    operations:
      - {type: VarHandle, output: handle, options: {shared_name: last}}
      - {type: Neg, inputs: [x], output: negated}
      - {type: AssignVariable, inputs: [handle, negated]}
    outputs: [negated]
test:
  optimize: {passes: [remove-dead-code], leaves: unchanged}
