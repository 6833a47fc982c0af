"""`DETECTOR OUT CSV`: the text-classification pipeline, on a detector's own encoder and head.

It cuts at the score that the detector's threshold stands for, so both should flag the same posts.
For a starter, `DETECTOR/merged` holds its encoder with the adapters added in.
"""

import json
import math
import sys
from pathlib import Path

import pandas as pd
from safetensors.torch import load_file
from transformers import AutoModelForSequenceClassification, pipeline
from transformers.modeling_outputs import SequenceClassifierOutput

detector, output, file = map(Path, sys.argv[1:])
cut = json.loads((detector / "manifest.json").read_bytes())["threshold"]
if (folder := detector / "best").is_dir():
    encoder, stack = folder / "encoder", json.loads((folder / "stack.json").read_bytes())
    log_odds = (math.log(cut / (1 - cut)) - stack["intercept"]) / stack["weights"]["encoder"]
    cut = 1 / (1 + math.exp(-log_odds))
else:
    folder, encoder = detector / "adapted", detector / "merged"
head = load_file(folder / "weights.safetensors")
if (second_head := folder / "correction.safetensors").exists():
    added = load_file(second_head)["correction"].float()
    head = {"1.weight": head["1.weight"] + added[:-1], "1.bias": head["1.bias"] + added[-1]}
model = AutoModelForSequenceClassification.from_pretrained(encoder, num_labels=1, dtype="float32")


def mean_pooled(input_ids, attention_mask, **_):
    states = model.base_model(input_ids, attention_mask).last_hidden_state
    mean = (states * attention_mask[..., None]).sum(1) / attention_mask.sum(1, keepdim=True)
    return SequenceClassifierOutput(logits=mean @ head["1.weight"].T + head["1.bias"])


model.forward = mean_pooled
classify = pipeline(
    "text-classification", model, tokenizer=str(encoder), device="cpu", batch_size=32
)
posts = pd.read_csv(file, keep_default_na=False)
found = classify(posts["text"].tolist(), truncation=True, max_length=128)
scores = pd.Series([row["score"] for row in found])
posts.assign(score=scores, predicted_sarcastic=scores >= cut).to_csv(output, index=False)
