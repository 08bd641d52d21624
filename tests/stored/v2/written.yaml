version: 2
offset_layout: true
seed: 7
operands:
  x: {shape: [1, 4, 4, 3], name: "serving_default_x:0"}
  i: {type: int32}
  q: {type: int8, shape: [2, 8], quant: {scale: 0.05, zero_point: -3}}
  filter: {shape: [4, 3, 3, 3], gaussian: [0, 0.3]}
  bias: {file: bias.npy}
  gain: {shape: [4], uniform: [0.5, 1.5]}
  weights: {type: int8, shape: [5, 8], uniform: [-127, 127], quant: {scale: 0.01, per_channel: true}}
  offsets: {shape: [5], gaussian: [0, 300], type: int32, quant: {scale: 0.0005, per_channel: true}}
  dense: {quant: {scale: 0.2, zero_point: 1}}
operations:
  - {type: Conv2D, inputs: [x, filter, bias], output: conv, options: {padding: SAME, activation: RELU6}}
  - {type: Mul, inputs: [conv, gain], output: scaled}
  - {type: Mean, inputs: [scaled, [1, 2]], output: pooled, options: {keep_dims: true}}
  - {type: Reshape, inputs: [pooled, [1, 4]], output: mean}
  - {type: While, inputs: [i, mean], outputs: [count, y], options: {cond: test, body: step}}
  - {type: FullyConnected, inputs: {input: q, weights: weights, bias: offsets}, output: dense}
graphs:
  test:
    operands: {i: {type: int32}, x: {shape: [1, 4]}}
    operations: [{type: Less, inputs: [i, 3], output: again}]
  step:
    operands: {i: {type: int32}, x: {shape: [1, 4]}}
    operations:
      - {type: Add, inputs: [i, 1], output: next}
      - {type: Mul, inputs: [x, {shape: [4], constant: 0.5}], output: y}
signatures:
  serve: {graph: main, inputs: {image: x, start: i, row: q}, outputs: {count: count, mean: y, scores: dense}}
metadata:
  purpose: stored
test:
  inputs: {i: {uniform: [0, 2]}}
