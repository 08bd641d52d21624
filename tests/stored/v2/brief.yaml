version: 2
offset_layout: true
check: warn
inputs: [input_0, i, q]
outputs: [count, y, dense]
operands:
  input_0: {shape: [1, 4, 4, 3], name: "serving_default_x:0"}
  i: {type: int32, shape: []}
  q: {type: int8, shape: [2, 8], quant: {scale: 0.05, zero_point: -3}}
  filter: {shape: [4, 3, 3, 3], file: {path: brief.yaml.bin, offset: 0, size: 432}}
  bias: {shape: [4], values: [0.5, -1, 0, 2]}
  gain: {shape: [4], values: [1.384675, 1.2335227, 1.3599896, 1.3728987]}
  weights:
    type: int8
    shape: [5, 8]
    file: {path: brief.yaml.bin, offset: 432, size: 40}
    quant: {scale: [0.01, 0.01, 0.01, 0.01, 0.01], quantized_dimension: 0}
  offsets: {type: int32, shape: [5], values: [532, -329, -147, -657, -146], quant: {scale: [0.0005, 0.0005, 0.0005, 0.0005, 0.0005], quantized_dimension: 0}}
  dense: {quant: {scale: 0.2, zero_point: 1}}
  pooled.axis: {type: int32, shape: [2], values: [1, 2]}
  mean.shape: {type: int32, shape: [2], values: [1, 4]}
operations:
  - {type: Conv2D, inputs: [input_0, filter, bias], output: conv, options: {padding: SAME, activation: RELU6}}
  - {type: Mul, inputs: [conv, gain], output: scaled}
  - {type: Mean, inputs: [scaled, pooled.axis], output: pooled, options: {keep_dims: true}}
  - {type: Reshape, inputs: [pooled, mean.shape], output: mean}
  - {type: While, inputs: [i, mean], outputs: [count, y], options: {cond: test, body: step}}
  - {type: FullyConnected, inputs: [q, weights, offsets], output: dense}
graphs:
  test:
    inputs: [i, x]
    outputs: [again]
    operands:
      i: {type: int32, shape: []}
      x: {shape: [1, 4]}
      again.input2: {type: int32, shape: [], values: 3}
    operations:
      - {type: Less, inputs: [i, again.input2], output: again}
  step:
    inputs: [i, x]
    outputs: [next, y]
    operands:
      i: {type: int32, shape: []}
      x: {shape: [1, 4]}
      next.input2: {type: int32, shape: [], values: 1}
      y.input2: {shape: [4], constant: 0.5}
    operations:
      - {type: Add, inputs: [i, next.input2], output: next}
      - {type: Mul, inputs: [x, y.input2], output: y}
signatures:
  serve: {graph: main, inputs: {image: input_0, start: i, row: q}, outputs: {count: count, mean: y, scores: dense}}
metadata:
  purpose: stored
  buffer_location: "outside flatbuffers"
