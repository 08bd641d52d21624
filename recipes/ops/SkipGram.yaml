# The words of a sentence, and its pairs of words with at most one between them.
matrix: {precision: [float32]}
precision: $precision
operands:
  sentence: {type: string, shape: [1]}
operations:
  - type: SkipGram
    inputs: [sentence]
    output: grams
    options: {ngram_size: 2, max_skip_size: 1, include_all_ngrams: true}
test:
  inputs: {sentence: {values: [too many cooks spoil the broth]}}
