"""All nine feature groups of every post, as Parquet and in Weka's sparse ARFF format."""

from pathlib import Path

import pandas as pd

from sarcflow.features.groups import fixed_features
from sarcflow.features.terms import Tfidf

_CLASSES = ("sincere", "sarcastic")


def export(posts: pd.DataFrame, terms: int, description: str, parquet: Path, arff: Path) -> None:
    tfidf = Tfidf.overall(posts, terms)  # chosen without labels, so folds can be made elsewhere
    weights = tfidf.matrix(posts["terms"]).astype("float32").toarray()
    lexical = pd.DataFrame(weights, columns=[f"lexical_{term}" for term in tfidf.weights])
    features = pd.concat([lexical, fixed_features(posts)], axis="columns")
    write_arff(features, posts["label"], description, arff)
    table = pd.concat([posts[["id", "label"]], features], axis="columns")
    table.attrs["description"] = description
    table.to_parquet(parquet, index=False, compression="zstd")


def write_arff(features: pd.DataFrame, labels: pd.Series, relation: str, path: Path) -> None:
    """Numeric columns, and then the label, since Weka takes the last attribute as the class."""
    with path.open("w", encoding="ascii", newline="\n") as file:
        file.write(f"@relation {_quoted(relation)}\n")
        file.writelines(f"@attribute {_quoted(name)} numeric\n" for name in features.columns)
        file.write(f"@attribute label {{{','.join(_CLASSES)}}}\n@data\n")
        for row, label in zip(features.to_numpy("float32"), labels, strict=True):
            (columns,) = row.nonzero()
            values = map("{} {:.6g},".format, columns.tolist(), row[columns].tolist(), strict=True)
            file.write(f"{{{''.join(values)}{len(row)} {_CLASSES[label]}}}\n")


def _quoted(name: str) -> str:
    """In ASCII: Weka reads in the system's encoding, in which two emoji may become one name."""
    plain = name.encode("ascii", "namereplace").decode()
    return "'" + plain.replace("\\", "\\\\").replace("'", "\\'") + "'"
