name: sarcflow
channels:
  - conda-forge
  - nodefaults
dependencies: # each library that shapes a result is held to one minor version
  - python=3.12
  - pip
  # The solver picks the CUDA build where it finds an NVIDIA driver, and the CPU or Apple one elsewhere.
  - pytorch=2.13
  - transformers=5.17
  - safetensors
  - numpy=2.5
  - scipy=1.18
  - pandas=3.0
  - pyarrow=25.0
  - scikit-learn=1.9
  - matplotlib-base
  - gensim=4.4
  - nltk=3.10
  - pyenchant=3.2
  - hunspell-en
  - spacy=3.8
  - spacy-model-en_core_web_sm=3.8
  - dvc>=3.60
  - packaging<26 # Snakemake's limit
  - smart_open<8 # Snakemake's limit
  - pygtrie<2.6 # with 2.6, dvc checkout, pull and exp run crash
  - actionlint # this and the next two are for `make lint` and `make dag`
  - shellcheck
  - graphviz
  - pip:
      - onnxruntime==1.32.*
      - py3langid==0.4.*
      - pycld2==0.42
      - vaderSentiment==3.3.*
      - --editable .[dev]
