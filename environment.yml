name: sarcflow
channels:
  - conda-forge
  - nodefaults
dependencies: # `make env` builds this, and adds gensim and spaCy's English model, which pip lacks
  - python=3.14
  - pip
  - enchant
  - hunspell-en
  - actionlint # this and the next two are for `make lint` and `make dag`
  - shellcheck
  - graphviz
  - pip: # each library that shapes a result is held to one minor version
      - fasttext-community==0.11.*
      - nltk==3.10.*
      - numpy==2.6.*
      - onnxruntime==1.32.*
      - pandas==3.1.*
      - py3langid==0.4.*
      - pyarrow==27.0.*
      - pycld2==0.42
      - pyenchant==3.3.*
      - scikit-learn==1.10.*
      - scipy==1.18.*
      - spacy==3.8.*
      - torch==2.16.*
      - transformers==5.27.*
      - vaderSentiment==3.3.*
      - --editable .[dev]
