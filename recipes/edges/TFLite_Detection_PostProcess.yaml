# Fast and regular suppression, with and without a background class or keypoints, and four unequal scales.
# Every case fills all its rows, since LiteRT leaves the others unwritten.
matrix:
  form:
    fast: {regular: false, columns: 4, coordinates: 4, each: 1, per_class: 100, iou: 0.3}
    fast-no-background: {regular: false, columns: 3, coordinates: 4, each: 1, per_class: 100, iou: 0.15}
    fast-keypoints: {regular: false, columns: 4, coordinates: 6, each: 1, per_class: 100, iou: 0.5}
    fast-two-classes: {regular: false, columns: 4, coordinates: 4, each: 2, per_class: 100, iou: 0.3}
    regular: {regular: true, columns: 4, coordinates: 4, each: 1, per_class: 100, iou: 0.2}
    regular-three-a-class: {regular: true, columns: 3, coordinates: 4, each: 1, per_class: 3, iou: 0.3}
  precision: [float32, uint8]
precision: $precision
operands:
  encodings: {shape: [1, 40, $form.coordinates]}
  predictions: {shape: [1, 40, $form.columns]}
  anchors: {shape: [40, 4], uniform: [0.2, 0.9]}
operations:
  - type: Custom
    custom_code: TFLite_Detection_PostProcess
    inputs: [encodings, predictions, anchors]
    outputs: [boxes, classes, scores, count]
    options:
      num_classes: 3
      max_detections: 8
      max_classes_per_detection: $form.each
      detections_per_class: $form.per_class
      use_regular_nms: $form.regular
      nms_score_threshold: 0.1
      nms_iou_threshold: $form.iou
      y_scale: 10.0
      x_scale: 7.0
      h_scale: 5.0
      w_scale: 4.0
test:
  inputs: {encodings: {uniform: [-4, 2]}, predictions: {uniform: [-0.25, 1]}}
