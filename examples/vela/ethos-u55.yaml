# What `vela --supported-ops-report` claims for the Ethos-U55, as far as a profile can say it.
#
# Left out are the ops that it claims only for some shapes or operands: ArgMax, Mean, Quantize, ResizeBilinear,
# ResizeNearestNeighbor, ReverseV2, StridedSlice, TransposeConv and UnidirectionalSequenceLSTM.
ops:
  Abs: {precision: [int8, uint8, int16]}
  Add: {precision: [int8, uint8, int16]}
  AveragePool2D:
    precision: [int8, uint8, int16]
    options:
      stride_h: [1, 2, 3]
      stride_w: [1, 2, 3]
      filter_height: [1, 2, 3, 4, 5, 6, 7, 8]
      filter_width: [1, 2, 3, 4, 5, 6, 7, 8]
  BatchMatMul: {precision: int8}
  Concatenation: {precision: [int8, uint8, int16]}
  Conv2D: {precision: [int8, uint8, int16], options: {stride_h: [1, 2, 3], stride_w: [1, 2, 3]}}
  DepthwiseConv2D: {precision: [int8, uint8, int16], options: {stride_h: [1, 2, 3], stride_w: [1, 2, 3]}}
  ELU: {precision: int8}
  Exp: {precision: [int8, uint8, int16]}
  ExpandDims: {precision: [int8, uint8, int16]}
  FullyConnected: {precision: [int8, uint8, int16]}
  Gelu: {precision: [int8, uint8]}
  HardSwish: {precision: [int8, uint8, int16]}
  LeakyRelu: {precision: [int8, uint8, int16]}
  Log: {precision: [int8, int16]}
  Logistic: {precision: [int8, uint8, int16]}
  MaxPool2D: {precision: [int8, uint8, int16], options: {stride_h: [1, 2, 3], stride_w: [1, 2, 3]}}
  Maximum: {precision: [int8, uint8, int16]}
  Minimum: {precision: [int8, uint8, int16]}
  MirrorPad: {precision: [int8, uint8, int16]}
  Mul: {precision: [int8, uint8, int16]}
  Neg: {precision: [int8, uint8, int16]}
  PRelu: {precision: [int8, uint8, int16]}
  Pack: {precision: [int8, uint8, int16]}
  Pad: {precision: [int8, uint8, int16]}
  PadV2: {precision: [int8, uint8, int16]}
  ReLU: {precision: [int8, uint8, int16]}
  ReLU0To1: {precision: [int8, uint8, int16]}
  ReLU6: {precision: [int8, uint8, int16]}
  ReLUN1To1: {precision: [int8, uint8, int16]}
  ReduceMax: {precision: [int8, uint8, int16]}
  ReduceMin: {precision: [int8, uint8, int16]}
  Reshape: {precision: [int8, uint8, int16]}
  Rsqrt: {precision: [int8, int16]}
  Slice: {precision: [int8, uint8, int16]}
  Softmax: {precision: [int8, uint8, int16]}
  Split: {precision: [int8, uint8, int16]}
  SplitV: {precision: [int8, uint8, int16]}
  SquaredDifference: {precision: [int8, uint8, int16]}
  Squeeze: {precision: [int8, uint8, int16]}
  Sub: {precision: [int8, uint8, int16]}
  Sum: {precision: [int8, uint8, int16]}
  Tanh: {precision: [int8, uint8, int16]}
  Tile: {precision: [int8, uint8, int16]}
  Transpose: {precision: [int8, uint8, int16]}
  Unpack: {precision: [int8, uint8, int16]}
