# Each mask alone and in pairs. A masked bound holds a value that would give another result.
matrix:
  form:
    begin: {at: [1, 2, 1, 3], to: [3, 4, 4, 6], by: [1, 1, 2, 1], masks: {begin_mask: 9}}
    end: {at: [1, 2, 1, 3], to: [2, 3, 2, 4], by: [1, 1, 2, 1], masks: {end_mask: 12}}
    begin-end: {at: [1, 1, 1, 2], to: [2, 3, 3, 4], by: [1, 1, 1, 2], masks: {begin_mask: 3, end_mask: 13}}
    begin-backward: {at: [0, 2, 1, 3], to: [3, 0, 4, 1], by: [1, -1, 1, -2], masks: {begin_mask: 10}}
    end-backward: {at: [2, 2, 3, 5], to: [1, 4, 2, 3], by: [-1, 1, -2, -1], masks: {end_mask: 13}}
    flip: {at: [0, 0, 0, 0], to: [0, 0, 0, 0], by: [1, 1, -1, -1], masks: {begin_mask: 15, end_mask: 15}}
    shrink-first: {at: [2, 0, 1, 0], to: [3, 4, 5, 7], by: [1, 1, 1, 1], masks: {shrink_axis_mask: 1}}
    shrink-last-negative: {at: [0, 1, 0, -1], to: [3, 4, 5, 0], by: [1, 1, 2, 1], masks: {shrink_axis_mask: 8}}
    shrink-ignores-end: {at: [0, 1, -3, 1], to: [3, 4, 5, 6], by: [1, 1, 1, 2], masks: {shrink_axis_mask: 6}}
    shrink-all: {at: [1, 2, -2, 4], to: [2, 3, -1, 5], by: [1, 1, 1, 1], masks: {shrink_axis_mask: 15}}
    last-step: {at: [1, -1, 1], to: [2, 0, 2], by: [1, 1, 1], masks: {begin_mask: 5, end_mask: 5, shrink_axis_mask: 2}}
    fewer-entries: {at: [1, 3], to: [3, 0], by: [1, -2], masks: {}}
    ellipsis-first: {at: [1, 1], to: [2, 6], by: [1, 2], masks: {ellipsis_mask: 1}}
    ellipsis-end: {at: [1, 1, 2], to: [3, 2, 3], by: [1, 1, 1], masks: {ellipsis_mask: 2, end_mask: 4}}
    ellipsis-shrink: {at: [0, 2], to: [0, 3], by: [1, 1], masks: {ellipsis_mask: 1, shrink_axis_mask: 2}}
    new-axis-begin: {at: [1, 2, 2], to: [3, 3, 4], by: [1, 1, 2], masks: {new_axis_mask: 2, begin_mask: 4}}
    new-axis-shrink: {at: [0, 1, 1], to: [0, 2, 4], by: [1, 1, 1], masks: {new_axis_mask: 1, shrink_axis_mask: 2}}
    ellipsis-new-axis: {at: [0, 1, 0], to: [0, 5, 0], by: [1, 1, 1], masks: {ellipsis_mask: 1, new_axis_mask: 4}}
    offset: {at: [1, 1, 2, 1], to: [2, 2, 3, 5], by: [1, 1, 1, 2], masks: {offset: true}}
    offset-backward: {at: [1, -3, 4, 5], to: [1, 2, -3, -4], by: [1, 1, -1, -2], masks: {offset: true}}
  precision: [float32, int8, uint8, int16]
exclude:
  - form: [begin, end, begin-backward, end-backward, shrink-first, shrink-ignores-end, shrink-all, fewer-entries,
           ellipsis-first, ellipsis-end, new-axis-begin, new-axis-shrink, ellipsis-new-axis, offset, offset-backward]
    precision: [uint8, int16]
precision: $precision
operands:
  x: {shape: [3, 4, 5, 7], quant: {min: -1, max: 5}}
operations:
  - {type: StridedSlice, inputs: [x, $form.at, $form.to, $form.by], output: y, options: $form.masks}
