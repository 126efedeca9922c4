"""A seeded random number for each user and item, whatever the row order or the batch."""

import zlib
from typing import Any

import numpy as np
import pandas as pd

from rec_helpers._core.checks import check_seed


def random_bits(ids: Any, seed: int, purpose: str) -> np.ndarray:
    """Give each id 64 random bits. `purpose` keeps draws that share a seed independent."""
    check_seed(seed)
    codes, distinct = pd.factorize(np.asarray(ids), use_na_sentinel=False)
    salt = np.random.SeedSequence([seed, zlib.crc32(purpose.encode())]).generate_state(1, np.uint64)
    return _scramble(_hashes(distinct) ^ salt)[codes]


def draw(users: Any, items: Any, seed: int, purpose: str, *, grid: bool = False) -> np.ndarray:
    """Return a number in [0, 1) per (user, item) row or, with `grid`, a users × items array."""
    by_user = random_bits(users, seed, f"{purpose} user")
    by_item = random_bits(items, seed, f"{purpose} item")
    bits = _scramble((by_user[:, None] if grid else by_user) + by_item)
    return (bits >> 11) / 2.0**53


def _hashes(ids: np.ndarray) -> np.ndarray:
    """Hash by value, so that 7 draws the same whether it is stored as an int or as a float."""
    if ids.dtype == object:
        ids = pd.Index(ids, tupleize_cols=False).infer_objects().to_numpy()
    if ids.dtype.kind not in "iuf":
        return pd.util.hash_array(ids.astype(object), categorize=False)
    with np.errstate(invalid="ignore"):
        whole = ids.astype(np.int64)
    return np.where(whole == ids, pd.util.hash_array(whole), pd.util.hash_array(ids))


def _scramble(bits: np.ndarray) -> np.ndarray:
    """Spread any change of the input over all 64 bits, with SplitMix64's constants."""
    bits = (bits ^ (bits >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> 27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> 31)
