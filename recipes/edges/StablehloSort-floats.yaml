# JAX's comparator for floats, which has constants: the two zeros are equal, and every NaN comes last.
operands:
  x: {shape: [9]}
  places: {type: int32, values: [0, 1, 2, 3, 4, 5, 6, 7, 8]}
operations:
  - type: StablehloSort
    inputs: [x, places]
    outputs: [sorted, order]
    options: {dimension: 0, is_stable: true, comparator: less}
graphs:
  less:
    inputs: [a, b, i, j]
    operands: {a: {}, b: {}, i: {type: int32}, j: {type: int32}, zero: {values: 0.0}, nan: {values: .nan}}
    operations:
      - {type: StablehloCompare, inputs: [a, zero], output: a_is_zero, options: &equal {comparison_direction: STABLEHLO_COMPARISON_DIRECTION_EQ}}
      - {type: StablehloCompare, inputs: [b, zero], output: b_is_zero, options: *equal}
      - {type: StablehloCompare, inputs: [a, a], output: a_is_number, options: *equal}
      - {type: StablehloCompare, inputs: [b, b], output: b_is_number, options: *equal}
      - {type: StablehloSelect, inputs: [a_is_zero, zero, a], output: a_number}
      - {type: StablehloSelect, inputs: [b_is_zero, zero, b], output: b_number}
      - {type: StablehloSelect, inputs: [a_is_number, a_number, nan], output: a_key}
      - {type: StablehloSelect, inputs: [b_is_number, b_number, nan], output: b_key}
      - type: StablehloCompare
        inputs: [a_key, b_key]
        output: y
        options:
          comparison_direction: STABLEHLO_COMPARISON_DIRECTION_LT
          compare_type: STABLEHLO_COMPARISON_TYPE_FLOAT_TOTAL_ORDER
test:
  inputs: {x: {values: [0.0, .nan, 2, -0.0, -.inf, .nan, .inf, 0.0, -3]}}
