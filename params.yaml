# Every parameter of a run. docs/pipeline.md explains them; they are checked before any job starts.

preset: sample # which inputs to use, from `presets` below
seeds: [1, 2, 3] # scores are means over these; adding one trains only that one
device: auto # auto (CUDA, else Apple's MPS, else CPU), cpu, cuda or mps

# The rows of each table, as names from `models`. Only these are trained.
tables:
  table3:
    [majority, cbow, cnn, lstm, bert-fcl, bert-fcl-finetuned, saws, adgcn, cue-cnn, cascade, csdm,
     fast, best-unaided, best]
  table4: [csdm-c, csdm-u, csdm-f, csdm]
  table12: [majority, fast] # models to cross-validate on tweets, beside two_stage and its four baselines
  # These are built on request, as with `snakemake results/variants.csv`, and test each row against
  # their first.
  detectors: [fast, best] # on tweets too, and across datasets in transfer.csv
  ingredients:
    [best-small, best-no-parent, best-no-averaging, best-no-ngrams, best-no-history, best-encoder]
  variants:
    [csdm, csdm-printed, csdm-content-words, csdm-spelled, csdm-stems, csdm-lemmas, csdm-pos]

report:
  reference: csdm # what the others are tested against; the first row, if no table has this one
  resamples: 2000
  examples: 5 # comments of each kind in Tables 5 and 6

split:
  seed: 1
  validation_share: 0.2 # of the training rows
  test_share: 0.2 # for a file with no test set of its own
  sarcastic_share: 0.2 # of an `unbalanced` dataset

twitter:
  foreign_odds: 100 # a tweet with no `lang` goes if another language is this much likelier
  folds: 10
  baselines:
    top_terms: 200 # of BL3
    stacking_folds: null # 5 adds a row for BL4 as a true stack of forests

# The steps that models share.
steps:
  clean:
    marks: # hashtags that give the label away; no model sees them, nor /s
      sarcastic: [sarcasm, sarcastic]
      sincere: [notsarcasm, notsarcastic]
      other: [not, yeahright, sarcastictweet, irony]
  annotate:
    language: en_US
    max_edits: 1 # a spelling correction differs by at most this
    trusted_count: 3 # a word that the training text uses this often is never corrected
    stop_words: null # a file of words, in place of the built-in list
  corpora:
    min_comments: 2 # a user or forum with fewer training comments counts as unknown
  doc2vec: {dimensions: 100, epochs: 20, seed: 1}
  word_vectors:
    dimensions: 300 # this and the next three are for vectors trained on the corpus
    epochs: 20
    lr: 0.05
    min_count: 2
    common_words: 50000 # of a published file, kept beside the training words
  graphs:
    lexicon: null # a SentiStrength file, in place of VADER's lexicon
  terms: {form: lemmas, keep_stop_words: false} # or the form `stems` or `spelled`
  cues:
    lexicon: null # as for graphs
    word_lists: {} # files in place of the built-in lists, such as {laughter: my_laughs.txt}
  encodings: {max_tokens: 128, threads: half}

# An entry is named after a built-in model or one in models/, or is `like` another entry.
models:
  majority:
    first_seed_only: true
  cbow:
    text: tokens # tokens, content_words, spelled, stems, lemmas or pos
    lr: 0.001
    batch_size: 32
    epochs: 30
    patience: 3
  cnn:
    text: tokens
    widths: [3, 4, 5]
    filters: 128
    dropout: 0.5
    lr: 0.001
    batch_size: 32
    epochs: 15
    patience: 3
  lstm:
    text: tokens
    hidden: 256
    lr: 0.001
    batch_size: 32
    epochs: 15
    patience: 3
    mixed_precision: cpu
  bert-fcl:
    first_seed_only: true
    lr: 0.001
    batch_size: 32
    epochs: 50
    patience: 5
  bert-fcl-finetuned:
    first_seed_only: true
    max_tokens: 128
    dropout: 0.1
    optimizer: AdamW
    lr: 2.0e-5
    weight_decay: 0.01
    warmup: 0.1
    batch_size: 32
    epochs: 3
    patience: 3
    mixed_precision: true
    threads: half
  saws:
    text: tokens
    vectors: glove
    tune_words: true
    max_words: 40
    width: 3
    filters: 100
    dropout: 0.5
    optimizer: RMSprop
    lr: 0.0001
    weight_decay: 0.001
    batch_size: 32
    epochs: 30
    patience: 5
  adgcn:
    text: tokens
    vectors: glove
    hidden: 300
    rounds: 3
    dropout: 0.3
    lr: 0.001
    weight_decay: 1.0e-5
    batch_size: 32
    epochs: 15
    patience: 3
    mixed_precision: cpu
  cue-cnn:
    text: tokens
    tune_words: true
    widths: [1, 3, 5]
    filters: 100
    hidden: 50
    max_squared_norm: 12
    user_dropout: 0.3
    optimizer: Adadelta
    lr: 1.0
    batch_size: 128
    epochs: 15
    patience: 5
  cascade:
    text: tokens
    tune_words: true
    widths: [3, 4, 5]
    filters: 128
    comment_size: 100
    hidden: 400
    dropout: 0.5
    user_dropout: 0.3
    output_penalty: 0.25
    lr: 0.001
    batch_size: 128
    epochs: 15
    patience: 3
  csdm:
    text: tokens
    max_words: 100
    user: true
    forum: true
    attention: additive # `printed` is the paper's formula, in which context has no effect
    hidden: 256
    context_size: 100
    dropout: 0.3
    word_dropout: 0.1
    user_dropout: 0.3
    tune_words: false
    tune_context: true
    averaging: 1
    lr: 0.001
    batch_size: 32
    epochs: 15
    patience: 2
    mixed_precision: cpu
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
    stage1: lr # svm, lr, knn, dt or rf
    stage2: rf # the paper's best, with pearson; Tables 9 to 11 try every pairing
    selection: pearson # or information_gain, or null for every feature
    kept: 50
    terms_per_class: 1000
    inner_folds: 5 # for stage 1's scores of the training posts
    classifiers: # Weka's settings; the baselines use these too
      svm_c: 1
      lr_c: 5.0e+7
      neighbours: 10
      leaf_posts: 2
      leaf_bits: [30, 20, 15, 12, 10, 8, 5, 3] # ccp_alpha, times the posts: each tree tunes it
      trees: 100
      tree_levels: 32 # trees round a feature to about this many values; null is exact, and slower
  fast:
    first_seed_only: true
    history: true # of the author and the forum
  best:
    first_seed_only: true
    max_tokens: 128
    parent_tokens: 0 # 64 also reads what a post replies to, and takes twice as long
    parent_dropout: 0.1
    ngrams: true
    history: true
    dropout: 0
    optimizer: AdamW
    lr: 2.0e-5
    weight_decay: 0.01
    warmup: 0.1
    max_gradient: 1
    averaging: 0
    batch_size: 32
    epochs: 2
    patience: 3
    mixed_precision: true
    threads: half
    # A large encoder, or one with a start, is tuned through adapters. The rest is for those.
    rank: 16
    adapted_layers: 13 # the upper ones
    adapter_pace: 15 # they learn at this many times `lr`
    probe_posts: 1500 # with no start, the head is first fitted to this many frozen vectors
    enough_posts: 20000 # the epoch in which it has met this many is its last
    validation_posts: 2000 # at most; the others are trained on
  best-unaided: {like: best, start: null} # with no outside data; left out where `best` has none
  best-base:
    {like: best, encoder: FacebookAI/roberta-base, parent_tokens: 64, dropout: 0.1, max_gradient: 0,
     averaging: 0.7, epochs: 3}
  best-small: {like: best-base, encoder: sentence-transformers/all-MiniLM-L6-v2, lr: 1.0e-4}
  best-no-parent: {like: best-small, parent_tokens: 0}
  best-no-averaging: {like: best-small, averaging: 0}
  best-no-ngrams: {like: best-small, ngrams: false}
  best-no-history: {like: best-small, history: false}
  best-encoder: {like: best-small, ngrams: false, history: false}

# A preset names a run's inputs, never its hyperparameters. Add one for your own files.
# `datasets` are for the Reddit paper and `tweets` for the Twitter one; either may be left out.
# A source or vector file is a path or a named download. Without vector files, fastText is trained
# on each dataset. With `encoder: null`, the rows that need one are left out.
presets:
  sample: # invented data, in git
    datasets:
      main_balanced: {source: data/sample/main, first_seed_only: true}
      pol_balanced: {source: data/sample/pol}
      pol_imbalanced: {source: data/sample/pol, unbalanced: true, first_seed_only: true}
    tweets:
      sample_tweets: {source: data/sample/tweets.jsonl, label_by_keyword: true}
    encoder: sentence-transformers/all-MiniLM-L6-v2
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
