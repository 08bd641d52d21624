# If the body returns an input in another position, LiteRT gives that result the input's next value, not the old one.
# Fails on: litert, litert-optimized, litert-default
# Repeat: chef test --suite known-faults -k While-moved-input-gets-next-value --backend litert
operands: {x: {shape: [2]}, earlier: {shape: [2]}}
operations:
  - {type: While, inputs: [x, earlier, {type: int32, values: 0}], outputs: [last, before_last, turns], options: {cond: test, body: step}}
graphs:
  test:
    operands: &state {a: {shape: [2]}, b: {shape: [2]}, i: {type: int32, shape: []}}
    operations: [{type: Less, inputs: [i, 1], output: more}]
  step:
    outputs: [sum, a, next]
    operands: *state
    operations: [{type: Add, inputs: [a, b], output: sum}, {type: Add, inputs: [i, 1], output: next}]
test: {inputs: {x: {values: [1, 2]}, earlier: {values: [10, 20]}}, outputs: {last: {values: [11, 22]}, before_last: {values: [1, 2]}}}
