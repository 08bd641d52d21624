# Quantized operands over the whole of their type: scales far apart or equal, zero points at the ends, results that
# saturate, and exact ties of both signs. There are enough results to show a multiplier that is slightly off.
id: [$op, scales]
matrix:
  op:
    Add: {type: Add, narrow: {min: -3.5, max: 3}, tied: 0.5}
    Sub: {type: Sub, narrow: {min: -2, max: 3.3}, tied: 0.5}
    Mul: {type: Mul, narrow: {min: -5, max: 2}, tied: 0.25}
    SquaredDifference: {type: SquaredDifference, narrow: {min: -3, max: 40}, tied: 0.5}
  form:
    first_coarse: {a: {min: -10, max: 45}, b: {min: -2.1, max: 0.6}, y: null}
    second_coarse: {a: {min: -0.5, max: 2.2}, b: {min: -41, max: 12}, y: null}
    first_swamps: {a: {min: -100, max: 400}, b: {min: -3, max: 0.9}, y: null}
    second_swamps: {a: {min: -0.4, max: 1.5}, b: {min: -700, max: 300}, y: null}
    operands_alike: {a: &alike {min: -1, max: 2.3}, b: *alike, y: null}
    all_alike: {a: *alike, b: *alike, y: *alike}
    centred: {a: {min: -3, max: 3, zero_point: 0}, b: {min: -5, max: 5, zero_point: 0}, y: {zero_point: 0}}
    positive: {a: {min: 0, max: 6}, b: {min: 0, max: 4.7}, y: null}
    opposite_ends: {a: {min: -5.3, max: 0}, b: {min: 0, max: 6}, y: null}
    saturating: {a: {min: -2, max: 5}, b: {min: -4, max: 3}, y: $op.narrow}
    ties: {a: {scale: 0.25, min: -3, max: 5}, b: {scale: 0.25, min: -4, max: 3}, y: {scale: $op.tied}}
  shapes:
    same: {a: [33, 47], b: [33, 47]}
    stretched: {a: [33, 1], b: [47]}
  precision: [int8, uint8, int16]
exclude:
  - {op: SquaredDifference, precision: [uint8, int16]}
  - {form: [centred, positive, opposite_ends], precision: int16}
  - {form: centred, precision: uint8}
  - {form: [first_swamps, second_swamps], shapes: stretched}
  - {form: [operands_alike, all_alike, centred, positive], shapes: stretched}
  - {form: [first_coarse, second_coarse, opposite_ends], shapes: stretched, precision: [uint8, int16]}
  - {form: [operands_alike, positive], precision: uint8}
precision: $precision
operands:
  a: {shape: $shapes.a, quant: $form.a}
  b: {shape: $shapes.b, quant: $form.b}
  y: {quant: $form.y}
operations:
  - {type: $op.type, inputs: [a, b], output: y}
