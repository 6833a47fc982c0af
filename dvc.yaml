# Snakemake decides what to rerun, and DVC remembers the outcome. `persist` keeps DVC from emptying a
# stage's folders first, so a stage that runs repeats only the jobs that a change touches.
# A folder that the tables' models do not need stays empty.
stages:
  download:
    desc: Fetch the named corpora, and bring users' own files under DVC.
    cmd: snakemake --cores all all_raw
    deps:
      - data/watched
      - src/sarcflow/corpora
    params: [preset, presets, tables, steps.annotate.stop_words, steps.graphs.lexicon, steps.cues]
    outs:
      - data/raw/downloads: {persist: true}
      - data/raw/copies: {persist: true}

  prepare:
    desc: Ingest, split, clean, tokenize and annotate.
    # `download` leaves that marker if a source is a folder that could gain a file unseen.
    cmd: snakemake --cores all all_text && mkdir -p data/runs/${preset}/text && rm -f data/watched/raw/look-again
    deps:
      - data/raw
      - data/sample
      - data/watched
      - models
      - workflow
      - src/sarcflow
      - environment.yml
      - scripts/build_env.sh
    params: [preset, presets, tables, split, twitter.foreign_odds, steps.clean, steps.annotate]
    outs:
      - data/runs/${preset}/posts: {persist: true}
      - data/runs/${preset}/text: {persist: true}

  embed:
    desc: Gather user and forum corpora, and learn their vectors and the words'.
    cmd: snakemake --cores all all_embeddings && mkdir -p data/runs/${preset}/corpora data/runs/${preset}/embeddings
    deps:
      - data/runs/${preset}/posts
      - data/runs/${preset}/text
      - data/raw
      - data/watched
      - models
      - workflow
      - src/sarcflow
      - environment.yml
      - scripts/build_env.sh
    params: [presets, tables, steps.corpora, steps.doc2vec, steps.word_vectors]
    outs:
      - data/runs/${preset}/corpora: {persist: true}
      - data/runs/${preset}/embeddings: {persist: true}

  featurize:
    desc: Write the matrices that the models read.
    cmd: snakemake --cores all all_features && mkdir -p data/runs/${preset}/features
    deps:
      - data/runs/${preset}/posts
      - data/runs/${preset}/text
      - data/runs/${preset}/embeddings
      - data/raw
      - data/watched
      - models
      - workflow
      - src/sarcflow
      - environment.yml
      - scripts/build_env.sh
    params: [presets, tables, steps, device]
    outs:
      - data/runs/${preset}/features: {persist: true}

  train:
    desc: Train the models, score the folds, and write the validation figures to tune by.
    cmd: snakemake --cores all all_models && mkdir -p data/runs/${preset}/models data/runs/${preset}/folds
    deps:
      - data/runs/${preset}/posts
      - data/runs/${preset}/text
      - data/runs/${preset}/embeddings
      - data/runs/${preset}/features
      - data/raw
      - data/watched
      - models
      - workflow
      - src/sarcflow
      - environment.yml
      - scripts/build_env.sh
    params: [presets, tables, steps, device, models, seeds, twitter]
    outs:
      - data/runs/${preset}/models: {persist: true}
      - data/runs/${preset}/folds: {persist: true}
    metrics:
      - results/validation.json: {persist: true, cache: false}

  report:
    desc: Write the tables and the page. Results that only some presets have get a .dvc file each.
    cmd: snakemake --cores all all_results
    deps:
      - data/runs/${preset}/posts
      - data/runs/${preset}/features
      - data/runs/${preset}/models
      - data/runs/${preset}/folds
      - data/raw
      - data/watched
      - models
      - workflow
      - src/sarcflow
      - environment.yml
      - scripts/build_env.sh
    params: [presets, tables, steps, device, models, seeds, twitter, report]
    outs:
      - results/.receipts: {persist: true}
      - results/report.html: {persist: true}
      - results/tables.md: {persist: true}
      - results/tables.tex: {persist: true}
      - results/scores.csv: {persist: true}
      - results/validation.csv: {persist: true}
      - results/winners.csv: {persist: true}
      - results/audit.csv: {persist: true}
      - results/predictions.parquet: {persist: true}
      - results/table3.csv: {persist: true, cache: false}
      - results/roc.csv: {persist: true, cache: false}
      - results/calibration.csv: {persist: true, cache: false}
      - results/learning.csv: {persist: true, cache: false}
    metrics:
      - results/metrics.json: {persist: true, cache: false}

# DVC's own templates would join every model's points into one line.
plots:
  - ROC:
      template: &panels workflow/dvc_plots.json
      x: false_positive_rate
      y: {results/roc.csv: true_positive_rate}
  - Calibration:
      template: *panels
      x: mean_score
      y: {results/calibration.csv: sarcastic_share}
  - Validation ROC AUC:
      template: *panels
      x: epoch
      y: {results/learning.csv: validation_roc_auc}
  - Training loss:
      template: *panels
      x: epoch
      y: {results/learning.csv: training_loss}
