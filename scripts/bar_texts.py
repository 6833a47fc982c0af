"""`FILE...`: store the hashes of these test sets' texts, which no starter may then train on.

It is for test sets that have no named download: the Amazon reviews and the Main sample.
"""

import sys

import numpy as np
import pandas as pd

from sarcflow.api.mix import BARRED, hashes_of
from sarcflow.ingest.source import Source
from sarcflow.params import Params

texts = pd.concat(Source(source=file).read()["text"] for file in sys.argv[1:])
np.save(BARRED, np.unique(hashes_of(texts, Params.read({}).marks)))
