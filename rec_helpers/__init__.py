"""Helpers for evaluating a recommender system: `import rec_helpers as rh`."""

from rec_helpers import tutorial
from rec_helpers.baselines import BuyAgain, MostPopular, PureSVD, RandomRanker
from rec_helpers.beyond_accuracy import concentration, coverage, diversity, novelty
from rec_helpers.bootstrap import bootstrap_interval
from rec_helpers.comparison import Comparison, compare, cross_validate
from rec_helpers.data.coat import load_coat
from rec_helpers.data.movielens import load_items, load_ratings
from rec_helpers.data.reader import read_ratings
from rec_helpers.item_models import EASE, ItemKNN
from rec_helpers.metrics import (
    auc,
    average_precision_at_k,
    hit_rate_at_k,
    mae,
    ndcg_at_k,
    precision_at_k,
    recall_at_k,
    reciprocal_rank_at_k,
    rmse,
)
from rec_helpers.models import fit, predict
from rec_helpers.ranking import recommend
from rec_helpers.scoring import score_lists
from rec_helpers.splits import k_fold, leave_one_out, random_split, time_split, time_windows
from rec_helpers.tuning import tune

__all__ = [
    "EASE",
    "BuyAgain",
    "Comparison",
    "ItemKNN",
    "MostPopular",
    "PureSVD",
    "RandomRanker",
    "auc",
    "average_precision_at_k",
    "bootstrap_interval",
    "compare",
    "concentration",
    "coverage",
    "cross_validate",
    "diversity",
    "fit",
    "hit_rate_at_k",
    "k_fold",
    "leave_one_out",
    "load_coat",
    "load_items",
    "load_ratings",
    "mae",
    "ndcg_at_k",
    "novelty",
    "precision_at_k",
    "predict",
    "random_split",
    "read_ratings",
    "recall_at_k",
    "reciprocal_rank_at_k",
    "recommend",
    "rmse",
    "score_lists",
    "time_split",
    "time_windows",
    "tune",
    "tutorial",
]
