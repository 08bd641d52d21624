# Each direction in each order: equal values, both zeros, NaN, and integers on both sides of the sign bit.
matrix:
  direction:
    EQ: STABLEHLO_COMPARISON_DIRECTION_EQ
    NE: STABLEHLO_COMPARISON_DIRECTION_NE
    GE: STABLEHLO_COMPARISON_DIRECTION_GE
    GT: STABLEHLO_COMPARISON_DIRECTION_GT
    LE: STABLEHLO_COMPARISON_DIRECTION_LE
    LT: STABLEHLO_COMPARISON_DIRECTION_LT
  order:
    float:
      {type: float32, as: STABLEHLO_COMPARISON_TYPE_FLOAT, a: [1, -2, 3, -0.0, .nan, .nan], b: [1, -1, 2, 0, .nan, .inf]}
    total:
      {type: float32, as: STABLEHLO_COMPARISON_TYPE_FLOAT_TOTAL_ORDER, a: [1, -2, 3, -0.0, .nan, .nan], b: [1, -1, 2, 0, .nan, .inf]}
    signed: {type: int64, as: STABLEHLO_COMPARISON_TYPE_SIGNED, a: [1, -1, 5, 0x100000000, -7, 0], b: [1, 1, -5, 1, -6, 0]}
    unsigned: {type: uint8, as: STABLEHLO_COMPARISON_TYPE_UNSIGNED, a: [1, 255, 5, 128, 0, 9], b: [1, 1, 200, 127, 0, 10]}
    bool: {type: bool, as: STABLEHLO_COMPARISON_TYPE_NOTYPE, a: [0, 0, 1, 1, 0, 1], b: [0, 1, 0, 1, 1, 1]}
exclude:
  # The specification can be read in two ways for equality in the total order.
  - {order: total, direction: [EQ, NE, GE, LE]}
  - {order: [unsigned, bool], direction: [NE, GT, LE]}
  - {order: signed, direction: [EQ, GE, LT]}
operands:
  a: {type: $order.type, shape: [6]}
operations:
  - type: StablehloCompare
    inputs: [a, {values: $order.b}]
    output: y
    options: {comparison_direction: $direction, compare_type: $order.as}
test:
  inputs: {a: {values: $order.a}}
