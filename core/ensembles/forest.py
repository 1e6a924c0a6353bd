"""Regression trees as plain arrays.

XGBoost's own files are not safe to send: one written by version 3 loads in 1.7 and predicts
wrongly, and scikit-learn has only pickle. These arrays mean the same on every machine.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from typing import Any

import numpy as np

from ..arrays import Booleans, Floats, Integers
from ..parallel import thread_count
from ..progress import checkpoint
from ..storable import Storable

_VISITS_PER_BLOCK = 2**17
_ROWS_WORTH_XGBOOST = 5_000


@dataclass(frozen=True, eq=False)
class Forest(Storable):
    """`base`, plus the value of the leaf that a row reaches in each tree.

    The nodes of all trees lie end to end. A row goes to the node `left` if its feature, in single
    precision, is below the threshold, and otherwise to the node after that.
    """

    base: float
    roots: Integers
    left: Integers
    """-1 at a leaf."""
    feature: Integers
    value: Floats
    """The threshold or, at a leaf, what the tree adds."""
    missing_left: Booleans
    importance: Floats
    """Each feature's share of the fall in squared error."""

    def predict(self, x: Floats) -> Floats:
        x = np.ascontiguousarray(x, dtype=np.float32)
        if len(x) >= _ROWS_WORTH_XGBOOST and find_spec("xgboost"):
            return self.base + np.asarray(self._booster.inplace_predict(x), dtype=float)
        step = max(_VISITS_PER_BLOCK // len(self.roots), 1)
        sums = [self._descend(x[start : start + step]) for start in range(0, len(x), step)]
        return self.base + np.concatenate([*sums, np.empty(0)])

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_booster"}

    def _descend(self, x: Floats) -> Floats:
        checkpoint()
        node = np.repeat(self.roots, len(x))
        row_start = np.tile(np.arange(len(x)) * x.shape[1], len(self.roots))
        has_gaps = np.isnan(x).any()
        moving = np.flatnonzero(self.left[node] >= 0)
        while len(moving):
            at = node[moving]
            values = x.ravel()[row_start[moving] + self.feature[at]]
            goes_right = values >= self.value[at]
            if has_gaps:
                goes_right |= np.isnan(values) & ~self.missing_left[at]
            node[moving] = at = self.left[at] + goes_right
            moving = moving[self.left[at] >= 0]
        return self.value[node].reshape(len(self.roots), len(x)).sum(axis=0, dtype=float)

    def __post_init__(self) -> None:
        # Children come after their parent and within its tree, so that every descent ends.
        inner = np.flatnonzero(self.left >= 0)
        ends = np.append(self.roots[1:], len(self.left))
        end = ends[np.searchsorted(self.roots, inner, side="right") - 1]
        sound = (inner < self.left[inner]) & (self.left[inner] + 1 < end)
        features = self.feature[inner]
        if not (sound & (features >= 0) & (features < len(self.importance))).all():
            raise ValueError("The arrays do not describe trees.")

    @cached_property
    def _booster(self) -> Any:
        """The same trees in XGBoost's compiled predictor, in a form that all its versions read."""
        import xgboost

        ends = [*self.roots[1:].tolist(), len(self.left)]
        trees = [self._tree_json(*each) for each in enumerate(zip(self.roots.tolist(), ends))]
        sizes = {"num_trees": str(len(trees)), "num_parallel_tree": "1", "size_leaf_vector": "0"}
        model = {"gbtree_model_param": sizes, "tree_info": [0] * len(trees), "trees": trees}
        learner = {
            "attributes": {},
            "gradient_booster": {"name": "gbtree", "model": model},
            "learner_model_param": {
                "base_score": "0",
                "num_class": "0",
                "num_feature": str(len(self.importance)),
            },
            "objective": {"name": "reg:squarederror", "reg_loss_param": {"scale_pos_weight": "1"}},
        }
        document = json.dumps({"learner": learner, "version": [1, 7, 0]})
        booster = xgboost.Booster(model_file=bytearray(document, "ascii"))
        booster.set_param({"nthread": thread_count()})
        return booster

    def _tree_json(self, number: int, span: tuple[int, int]) -> dict[str, Any]:
        start, end = span
        is_inner = self.left[start:end] >= 0
        left = np.where(is_inner, self.left[start:end] - start, -1)
        parents = np.full(end - start, 2**31 - 1)
        parents[left[is_inner]] = parents[left[is_inner] + 1] = np.flatnonzero(is_inner)
        unused = ("base_weights", "loss_changes", "sum_hessian")
        no_categories = (
            "categories",
            "categories_nodes",
            "categories_segments",
            "categories_sizes",
        )
        return {
            "id": number,
            "tree_param": {
                "num_nodes": str(end - start),
                "num_feature": str(len(self.importance)),
                "size_leaf_vector": "0",
            },
            "left_children": left.tolist(),
            "right_children": (left + is_inner).tolist(),
            "parents": parents.tolist(),
            "split_indices": self.feature[start:end].tolist(),
            "split_conditions": self.value[start:end].tolist(),
            "default_left": self.missing_left[start:end].astype(int).tolist(),
            "split_type": [0] * (end - start),
            **{name: [0.0] * (end - start) for name in unused},
            **{name: [] for name in no_categories},
        }
