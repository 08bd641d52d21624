# The largest element and its index, as JAX writes them: the first NaN wins, and else the first of equal elements.
matrix:
  values:
    ties: [[1, 3, 3, 2, 3], [-4, -4, -4, -4, -4], [0, 1, 2, 3, 4], [-1, -2, 5, -1, 5]]
    nan: [[1, .nan, 3, .nan, 9], [.nan, 1, 2, 3, 4], [0, 1, 2, 3, .nan], [-1, -2, 5, -1, 5]]
operands:
  x: {shape: [4, 5]}
  places: {type: int32, shape: [4, 5]}
operations:
  - {type: StablehloIota, inputs: [], output: places, options: {iota_dimension: 1}}
  - type: StablehloReduce
    inputs: [x, places, -.inf, {type: int32, values: 0}]
    outputs: [largest, index]
    options: {dimensions: [1], body: argmax}
graphs:
  argmax:
    operands: {a: {}, i: {type: int32}, b: {}, j: {type: int32}}
    operations:
      - {type: StablehloCompare, inputs: [a, b], output: above, options: {comparison_direction: STABLEHLO_COMPARISON_DIRECTION_GT}}
      - {type: StablehloCompare, inputs: [a, a], output: is_nan, options: {comparison_direction: STABLEHLO_COMPARISON_DIRECTION_NE}}
      - {type: StablehloCompare, inputs: [a, b], output: equal, options: {comparison_direction: STABLEHLO_COMPARISON_DIRECTION_EQ}}
      - {type: StablehloCompare, inputs: [i, j], output: earlier, options: {comparison_direction: STABLEHLO_COMPARISON_DIRECTION_LT}}
      - {type: StablehloOr, inputs: [above, is_nan], output: is_larger}
      - {type: StablehloAnd, inputs: [equal, earlier], output: is_first}
      - {type: StablehloOr, inputs: [is_larger, is_first], output: wins}
      - {type: StablehloSelect, inputs: [is_larger, a, b], output: value}
      - {type: StablehloSelect, inputs: [wins, i, j], output: place}
test:
  inputs: {x: {values: $values}}
