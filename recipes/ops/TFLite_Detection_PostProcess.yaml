# The end of an SSD: boxes decoded against their anchors, and the 4 best that do not overlap.
matrix: {precision: [float32, float16, uint8]}
precision: $precision
operands:
  encodings: {shape: [1, 30, 4]}
  predictions: {shape: [1, 30, 4]}  # the background and three classes
  anchors: {shape: [30, 4], uniform: [0.1, 0.9]}
operations:
  - type: Custom
    custom_code: TFLite_Detection_PostProcess
    inputs: [encodings, predictions, anchors]
    outputs: [boxes, classes, scores, count]
    options:
      num_classes: 3
      max_detections: 4
      max_classes_per_detection: 1
      nms_score_threshold: 0.1
      nms_iou_threshold: 0.5
      y_scale: 10.0
      x_scale: 10.0
      h_scale: 5.0
      w_scale: 5.0
