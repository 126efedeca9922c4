"""The time and memory of `read_ratings(file)`, against `read_ratings(pandas.read_csv(file))`.

The second makes the same checks on the rows, but knows the file's layout and may change its ids.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from scale import peak_bytes

from rec_helpers.data.reader import read_ratings

SIZES = 1_000_000, 10_000_000
ITEMS, PER_USER = 50_000, 100
WAYS = "read_csv", "file"


def measure(size, turns=3):
    """For each of WAYS, the least (CPU seconds, bytes added to the peak), in new processes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "ratings.csv"
        invented_ratings(size).to_csv(path, index=False)
        runs = [[_in_a_process(path, way) for way in WAYS] for _ in range(turns)]
    assert len({checksum for turn in runs for _, _, checksum in turn}) == 1, "the tables differ"
    return np.min([[run[:2] for run in turn] for turn in runs], axis=0)


def invented_ratings(size):
    """A table in the form of MovieLens's ratings.csv."""
    rng, users = np.random.default_rng(42), size // PER_USER
    items = np.concatenate([rng.choice(ITEMS, PER_USER, replace=False) for _ in range(users)])
    return pd.DataFrame(
        {
            "userId": np.repeat(np.arange(users), PER_USER),
            "movieId": items,
            "rating": rng.integers(1, 11, size) / 2,
            "timestamp": rng.integers(900_000_000, 1_700_000_000, size),
        }
    )


def _in_a_process(path, way):
    command = [sys.executable, __file__, str(path), way]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def read_once(path, way):
    resting, started = psutil.Process().memory_info().rss, time.process_time()
    ratings = read_ratings(path if way == "file" else pd.read_csv(path))
    seconds, peak = time.process_time() - started, peak_bytes() - resting
    return seconds, peak, int(pd.util.hash_pandas_object(ratings).sum())


if __name__ == "__main__":
    print(json.dumps(read_once(*sys.argv[1:])))
