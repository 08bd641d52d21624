# Truth values, and strings that differ only in length, in case or in their last letter.
id: [$op, types]
matrix:
  op: [Equal, NotEqual]
  shape: {same: [7], stretched: [7, 1]}
  type:
    bool:
      {name: bool, a: [true, true, false, false, true, false, true], b: [true, false, true, false, false, true, true]}
    string: {name: string, a: [cat, cat, cats, "", Cat, car, ""], b: [cat, cats, cat, "", cat, cat, a]}
operands:
  a: {type: $type.name, shape: $shape}
  b: {type: $type.name, shape: [7]}
operations:
  - {type: $op, inputs: [a, b], output: y}
test:
  inputs: {a: {values: $type.a}, b: {values: $type.b}}
