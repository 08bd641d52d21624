# Running sums of plain integers that a float would round.
matrix:
  mode:
    plain: {exclusive: false, reverse: false}
    exclusive: {exclusive: true, reverse: false}
    reverse: {exclusive: false, reverse: true}
    exclusive-reverse: {exclusive: true, reverse: true}
  type:
    int32: {name: int32, data: [-200000000, 200000000]}
    int64: {name: int64, data: [-900000000000000, 900000000000000]}
operands:
  x: {type: $type.name, shape: [2, 9, 3]}
operations:
  - {type: CumSum, inputs: [x, 1], output: y, options: $mode}
test:
  inputs: {x: {uniform: $type.data}}
