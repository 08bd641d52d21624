# How many boxes pass a score threshold that bites, and suppression. Only the count is an output, since LiteRT
# leaves the rows past it unwritten.
matrix:
  regular: {fast: false, regular: true}
  precision: [float32, uint8]
precision: $precision
operands:
  encodings: {shape: [1, 40, 4]}
  predictions: {shape: [1, 40, 3]}
  anchors: {shape: [40, 4], uniform: [0.2, 0.9]}
operations:
  - type: Custom
    custom_code: TFLite_Detection_PostProcess
    inputs: [encodings, predictions, anchors]
    outputs: [boxes, classes, scores, count]
    options: {num_classes: 2, max_detections: 40, max_classes_per_detection: 1, use_regular_nms: $regular,
              nms_score_threshold: 0.7, nms_iou_threshold: 0.3,
              y_scale: 10.0, x_scale: 7.0, h_scale: 5.0, w_scale: 4.0}
outputs: [count]
test:
  inputs: {encodings: {uniform: [-4, 2]}, predictions: {uniform: [-0.25, 1]}}
