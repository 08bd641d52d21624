# LiteRT leaves a result unwritten if the branch returns one tensor twice. So do StablehloCase and StablehloComposite.
# Fails on: litert, litert-optimized, litert-default
# Repeat: chef test --suite known-faults -k If-repeated-result-stays-unwritten --backend litert
operands:
  x: {shape: [2]}
operations:
  - {type: If, inputs: [[true], x], outputs: [first, second], options: {then: twice, else: apart}}
graphs:
  twice: {outputs: [y, y], operands: {a: {shape: [2]}}, operations: [{type: Neg, inputs: [a], output: y}]}
  apart: {outputs: [z, b], operands: {b: {shape: [2]}}, operations: [{type: Abs, inputs: [b], output: z}]}
test: {inputs: {x: {values: [3, 5]}}, outputs: {first: {values: [-3, -5]}, second: {values: [-3, -5]}}}
