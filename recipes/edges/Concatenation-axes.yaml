# Parts of unequal lengths along every axis of ranks 1 to 6, and runs that are no whole number of vectors.
matrix:
  form:
    channels: {a: [2, 3, 2, 17], b: [2, 3, 2, 1], c: [2, 3, 2, 7], axis: 3}
    whole-vectors: {a: [1, 2, 3, 16], b: [1, 2, 3, 32], c: [1, 2, 3, 8], axis: -1}
    equal-parts: {a: [1, 3, 4, 3], b: [1, 3, 4, 3], c: [1, 3, 4, 3], axis: -1}
    columns: {a: [2, 3, 1, 5], b: [2, 3, 4, 5], c: [2, 3, 2, 5], axis: -2}
    rows: {a: [2, 3, 4, 3], b: [2, 1, 4, 3], c: [2, 2, 4, 3], axis: 1}
    batch: {a: [1, 2, 3, 5], b: [3, 2, 3, 5], c: [2, 2, 3, 5], axis: -4}
    vectors: {a: [257], b: [1], c: [33], axis: 0}
    long-rows: {a: [2, 255], b: [2, 3], c: [2, 300], axis: 1}
    anchors: {a: [1, 12, 4], b: [1, 6, 4], c: [1, 3, 4], axis: 1}
    empty-part: {a: [3, 2], b: [3, 0], c: [3, 5], axis: 1}
    rank5: {a: [2, 2, 3, 2, 3], b: [2, 2, 1, 2, 3], c: [2, 2, 2, 2, 3], axis: 2}
    rank6: {a: [2, 1, 2, 3, 1, 2], b: [2, 1, 2, 3, 3, 2], c: [2, 1, 2, 3, 2, 2], axis: 4}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [whole-vectors, equal-parts, vectors, anchors, empty-part, rank6], precision: [uint8, int16, float16]}
  - {form: [columns, long-rows, rank5], precision: float16}
precision: $precision
operands:
  a: {shape: $form.a, quant: &range {min: -1, max: 5}}
  b: {shape: $form.b, quant: *range}
  c: {shape: $form.c, quant: *range}
operations:
  - {type: Concatenation, inputs: [a, b, c], output: y, options: {axis: $form.axis}}
