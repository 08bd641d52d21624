# Sizes and skips, with and without the shorter n-grams, in a sentence with runs of white space.
matrix:
  form:
    words: {ngram_size: 1}
    pairs: {ngram_size: 2}
    pairs-skip-2: {ngram_size: 2, max_skip_size: 2}
    up-to-triples: {ngram_size: 3, include_all_ngrams: true}
    triples-skip-1: {ngram_size: 3, max_skip_size: 1}
    up-to-triples-skip-2: {ngram_size: 3, max_skip_size: 2, include_all_ngrams: true}
  type: [string]
operands:
  sentence: {type: $type, shape: [1]}
operations:
  - {type: SkipGram, inputs: [sentence], output: grams, options: $form}
test:
  inputs: {sentence: {values: ["a watched  pot\tnever, ever boils "]}}
