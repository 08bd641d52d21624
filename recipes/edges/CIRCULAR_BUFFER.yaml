# Slots that three runs overflow or leave at the zero point, and a second buffer that only the runs that go on reach.
matrix:
  form:
    one-slot: {x: [1, 1, 1, 17], first: [1, 1, 1, 17], cycles: 1}
    overflowing: {x: [1, 1, 3, 5], first: [1, 2, 3, 5], cycles: 1}
    spare-slots: {x: [1, 1, 2, 3], first: [1, 7, 2, 3], cycles: 1}
    every-second: {x: [1, 1, 2, 3], first: [1, 3, 2, 3], cycles: 2}
    every-third: {x: [1, 1, 2, 3], first: [1, 2, 2, 3], cycles: 3}
    unstated-every-run: {x: [1, 1, 1, 4], first: [1, 5, 1, 4], cycles: 0}
    unstated-every-second: {x: [1, 1, 1, 4], first: [1, 4, 1, 4], cycles: 0}
operands:
  x: {type: int8, shape: $form.x, quant: {scale: 0.05, zero_point: -37}}
  first: {shape: $form.first, is_variable: true}
  second: {shape: [1, 2, 1, 1], is_variable: true}
operations:
  - {type: CIRCULAR_BUFFER, inputs: [x], output: first, options: {cycles_max: $form.cycles}}
  - {type: Slice, inputs: [x, [0, 0, 0, 0], [1, 1, 1, 1]], output: corner}
  - {type: CIRCULAR_BUFFER, inputs: [corner], output: second}
outputs: [first, second]
