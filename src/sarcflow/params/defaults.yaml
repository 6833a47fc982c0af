# The built-in parameters: what `sarcflow train` uses, and what a params.yaml leaves out.
# The keys are explained in a project's params.yaml.

preset: pol
seeds: [1]
device: auto

tables:
  table3: [majority, cbow, cnn, lstm, bert-fcl, bert-fcl-finetuned, saws, adgcn, cue-cnn,
    cascade, csdm, fast, best-unaided, best]
  table4: [csdm-c, csdm-u, csdm-f, csdm]
  table12: [majority, fast]
  detectors: [fast, best]
  ingredients: [best-small, best-no-parent, best-no-averaging, best-no-ngrams, best-no-history,
    best-encoder]
  variants: [csdm, csdm-printed, csdm-content-words, csdm-spelled, csdm-stems, csdm-lemmas,
    csdm-pos]

report: {reference: csdm, resamples: 2000, examples: 5}

split: {seed: 1, validation_share: 0.2, test_share: 0.2, sarcastic_share: 0.2}

twitter:
  foreign_odds: 100
  folds: 10
  baselines: {top_terms: 200, stacking_folds: null}

steps:
  clean:
    {marks: {sarcastic: [sarcasm, sarcastic], sincere: [notsarcasm, notsarcastic], other: [
         not, yeahright, sarcastictweet, irony]}}
  annotate: {language: en_US, max_edits: 1, trusted_count: 3, stop_words: null}
  corpora: {min_comments: 2}
  doc2vec: {dimensions: 100, epochs: 20, seed: 1}
  word_vectors: {dimensions: 300, epochs: 20, lr: 0.05, min_count: 2, common_words: 50000}
  graphs: {lexicon: null}
  terms: {form: lemmas, keep_stop_words: false}
  cues: {lexicon: null, word_lists: {}}
  encodings: {max_tokens: 128, threads: half}

models:
  majority: {first_seed_only: true}
  cbow: {text: tokens, lr: 0.001, batch_size: 32, epochs: 30, patience: 3}
  cnn:
    {text: tokens, widths: [3, 4, 5], filters: 128, dropout: 0.5, lr: 0.001, batch_size: 32,
     epochs: 15, patience: 3}
  lstm:
    {text: tokens, hidden: 256, lr: 0.001, batch_size: 32, epochs: 15, patience: 3,
     mixed_precision: cpu}
  bert-fcl: {first_seed_only: true, lr: 0.001, batch_size: 32, epochs: 50, patience: 5}
  bert-fcl-finetuned:
    {first_seed_only: true, max_tokens: 128, dropout: 0.1, optimizer: AdamW, lr: 2.0e-05,
     weight_decay: 0.01, warmup: 0.1, batch_size: 32, epochs: 3, patience: 3, mixed_precision: true,
     threads: half}
  saws:
    {text: tokens, vectors: glove, tune_words: true, max_words: 40, width: 3, filters: 100,
     dropout: 0.5, optimizer: RMSprop, lr: 0.0001, weight_decay: 0.001, batch_size: 32,
     epochs: 30, patience: 5}
  adgcn:
    {text: tokens, vectors: glove, hidden: 300, rounds: 3, dropout: 0.3, lr: 0.001, weight_decay: 1.0e-05,
     batch_size: 32, epochs: 15, patience: 3, mixed_precision: cpu}
  cue-cnn:
    {text: tokens, tune_words: true, widths: [1, 3, 5], filters: 100, hidden: 50, max_squared_norm: 12,
     user_dropout: 0.3, optimizer: Adadelta, lr: 1.0, batch_size: 128, epochs: 15, patience: 5}
  cascade:
    {text: tokens, tune_words: true, widths: [3, 4, 5], filters: 128, comment_size: 100,
     hidden: 400, dropout: 0.5, user_dropout: 0.3, output_penalty: 0.25, lr: 0.001, batch_size: 128,
     epochs: 15, patience: 3}
  csdm:
    {text: tokens, max_words: 100, user: true, forum: true, attention: additive, hidden: 256,
     context_size: 100, dropout: 0.3, word_dropout: 0.1, user_dropout: 0.3, tune_words: false,
     tune_context: true, averaging: 1, lr: 0.001, batch_size: 32, epochs: 15, patience: 2,
     mixed_precision: cpu}
  csdm-c: {like: csdm, user: false, forum: false}
  csdm-u: {like: csdm, user: false}
  csdm-f: {like: csdm, forum: false}
  csdm-printed: {like: csdm, attention: printed}
  csdm-content-words: {like: csdm, text: content_words, first_seed_only: true}
  csdm-spelled: {like: csdm, text: spelled, first_seed_only: true}
  csdm-stems: {like: csdm, text: stems, first_seed_only: true}
  csdm-lemmas: {like: csdm, text: lemmas, first_seed_only: true}
  csdm-pos: {like: csdm, text: pos, first_seed_only: true}
  two_stage:
    {stage1: lr, stage2: rf, selection: pearson, kept: 50, terms_per_class: 1000, inner_folds: 5,
     classifiers: {svm_c: 1, lr_c: 50000000.0, neighbours: 10, leaf_posts: 2, leaf_bits: [
         30, 20, 15, 12, 10, 8, 5, 3], trees: 100, tree_levels: 32}}
  fast: {first_seed_only: true, history: true}
  best:
    {first_seed_only: true, max_tokens: 128, parent_tokens: 0, parent_dropout: 0.1, ngrams: true,
     history: true, dropout: 0, optimizer: AdamW, lr: 2.0e-05, weight_decay: 0.01, warmup: 0.1,
     max_gradient: 1, averaging: 0, batch_size: 32, epochs: 2, patience: 3, mixed_precision: true,
     threads: half, rank: 16, adapted_layers: 13, adapter_pace: 15, probe_posts: 1500,
     enough_posts: 20000, validation_posts: 2000}
  best-unaided: {like: best, start: null}
  best-base:
    {like: best, encoder: FacebookAI/roberta-base, parent_tokens: 64, dropout: 0.1, max_gradient: 0,
     averaging: 0.7, epochs: 3}
  best-small: {like: best-base, encoder: sentence-transformers/all-MiniLM-L6-v2, lr: 0.0001}
  best-no-parent: {like: best-small, parent_tokens: 0}
  best-no-averaging: {like: best-small, averaging: 0}
  best-no-ngrams: {like: best-small, ngrams: false}
  best-no-history: {like: best-small, history: false}
  best-encoder: {like: best-small, ngrams: false, history: false}
  adapted:
    {first_seed_only: true, rank: 16, adapted_layers: 9, max_tokens: 96, dropout: 0,
     optimizer: AdamW, lr: 0.0004, warmup: 0.06, max_gradient: 1, batch_size: 24, epochs: 1,
     patience: 1, mixed_precision: true, threads: half}
  starter: {like: adapted, encoder: FacebookAI/roberta-base}
  starter-large:
    {like: adapted, encoder: FacebookAI/roberta-large, adapted_layers: 13, probe_posts: 1500,
     lr: 0.00025, warmup: 0.08}

starter: {} # its defaults are in starter.py

presets:
  pol:
    datasets:
      pol_balanced: {source: sarc-pol}
      pol_imbalanced: {source: sarc-pol, unbalanced: true, first_seed_only: true}
    tweets:
      ghosh: {source: ghosh}
      isarcasmeval: {source: isarcasmeval}
    encoder: google-bert/bert-base-uncased
    best_encoder: FacebookAI/roberta-large
    best_start: starter-large
  paper:
    datasets:
      main_balanced: {source: sarc-main, train_pairs: 77351, first_seed_only: true}
      pol_balanced: {source: sarc-pol}
      pol_imbalanced: {source: sarc-pol, unbalanced: true, first_seed_only: true}
    tweets:
      ghosh: {source: ghosh}
      isarcasmeval: {source: isarcasmeval}
    fasttext: fasttext-cc
    glove: glove-42b
    encoder: google-bert/bert-base-uncased
    best_encoder: FacebookAI/roberta-large
    best_start: starter-large
