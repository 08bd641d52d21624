# No output depends on the call, and its graph does nothing but give a result.
matrix:
  call:
    composite: {type: StablehloComposite, inputs: [x], outputs: [unused], options: {name: example.negate, decomposition: negate}}
    if: {type: If, inputs: [{type: bool, values: [true]}, x], outputs: [unused], options: {then: negate, else: negate}}
operands:
  x: {shape: [2, 3]}
operations:
  - $call
  - {type: Abs, inputs: [x], output: y}
outputs: [y]
graphs:
  negate:
    operands: {x: {shape: [2, 3]}}
    operations: [{type: Neg, inputs: [x], output: y}]
test:
  optimize: {passes: [remove-dead-code], leaves: [Abs]}
