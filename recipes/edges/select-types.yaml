# Elements of each width are copied whole, from an input and from a constant. Blending would lose the small floats.
id: [$op, types]
matrix:
  op: [Select, SelectV2]
  type:
    bool: {name: bool, a: [false, true], b: [false, true]}
    int32: {name: int32, a: &words [-2000000000, 2000000000], b: *words}
    int64: {name: int64, a: &long [-4000000000000000000, 4000000000000000000], b: *long}
    float32: {name: float32, a: [-1, 1], b: [-2e9, -1e9]}
operands:
  condition: {type: bool, shape: [3, 13]}
  a: {type: $type.name, shape: [3, 13]}
  b: {type: $type.name, shape: [3, 13], uniform: $type.b}
operations:
  - {type: $op, inputs: [condition, a, b], output: y}
test:
  inputs: {a: {uniform: $type.a}}
