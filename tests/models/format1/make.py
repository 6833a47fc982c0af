"""How detectors.tar.xz and scores.csv were made. It runs on the release that wrote format 1.

PYTHONPATH=RELEASE/src python tests/models/format1/make.py
"""

import contextlib
import string
import tarfile
import tempfile
from pathlib import Path

import pandas as pd
import torch
from transformers import BertConfig, BertForMaskedLM, BertTokenizer

import sarcflow
from sarcflow.ingest.source import Source

HERE = Path(__file__).absolute().parent
SAMPLE = HERE.parents[2] / "data" / "sample" / "main"

TINY = {
    "device": "cpu",
    "steps.word_vectors.dimensions": 4,
    "steps.word_vectors.epochs": 2,
    "steps.doc2vec.dimensions": 3,
    "steps.doc2vec.epochs": 2,
}
NETWORK = {"epochs": 1, "threads": 1}
ENCODER = NETWORK | {"encoder": "encoder", "lr": 0.01}
KINDS = ["svm", "lr", "knn", "dt", "rf"]
# Stage 1 reads a sparse matrix and stage 2 a dense one, so each kind stands once in each place.
DETECTORS = {
    f"two_stage-{first}-{second}": (
        "two_stage",
        {
            "stage1": first,
            "stage2": second,
            "terms_per_class": 60,
            "inner_folds": 2,
            "kept": 8,
            "models.two_stage.classifiers.trees": 4,
            "models.two_stage.classifiers.leaf_bits": [2],
        },
    )
    for first, second in zip(KINDS, KINDS[1:] + KINDS[:1], strict=True)
} | {
    "majority": ("majority", {}),
    "fast": ("fast", {}),
    "csdm": ("csdm", NETWORK | {"hidden": 4, "context_size": 3}),
    "csdm-stems": ("csdm-stems", NETWORK | {"hidden": 4, "context_size": 3}),
    "adgcn": ("adgcn", NETWORK | {"hidden": 4}),
    "bert-fcl": ("bert-fcl", ENCODER),
    "bert-fcl-finetuned": ("bert-fcl-finetuned", ENCODER),
    "best": ("best", ENCODER),
}
AWKWARD = [
    "Oh great (see https://example.com/a_(b)) another delay, thanks @rail_help!",
    "[source](http://example.com/x), as u/some-one and /u/other said at WWW.example.com",
    "me@example.com a/@b @@twice https://example.com/@name",
    "Lovely cafe\u0301, so nai\u0308ve, tre\u0300s bien",
    "Lovely caf\u00e9, so na\u00efve, tr\u00e8s bien",
    "\uff2f\uff48 \ufb01ne\u2026 it\u2019s 3.50 &amp; I don't mind :) \U0001f644 #blessed",
    "Yeah, that will work #sarcasm /s",
    "#Not a fan of 5 km/s, /s/ or </s> #irony",
]


def write_encoder(folder):
    letters = list(string.ascii_lowercase + string.digits)
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, *letters]
    pieces += [f"##{letter}" for letter in letters]
    BertTokenizer({piece: row for row, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=8,
        num_attention_heads=2,
        intermediate_size=8,
        num_hidden_layers=1,
        max_position_embeddings=200,
        initializer_range=0.3,
    )
    BertForMaskedLM(config).save_pretrained(folder)


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def main():
    posts = Source(source=str(SAMPLE)).read()
    rows = posts.query("split == 'test'").head(16)[["text", "parent", "author", "forum"]]
    rows = pd.concat([rows, pd.DataFrame({"text": AWKWARD}), rows.head(8).assign(text=AWKWARD)])
    rows = rows.reset_index(drop=True)
    scores = {}
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(scratch),
        tarfile.open(HERE / "detectors.tar.xz", "w:xz") as archive,
    ):
        write_encoder("encoder")
        for name, (model, settings) in DETECTORS.items():
            sarcflow.train(posts, name, model=model, settings=TINY | settings)
            scores[name] = sarcflow.load(name, "cpu").predict(rows)["sarcasm_score"]
            archive.add(name, filter=anonymous)
    rows.assign(**scores).to_csv(HERE / "scores.csv", index=False, float_format="%.9f")


if __name__ == "__main__":  # a mere import must not replace the released files
    main()
