"""A `Forest` in scikit-learn's or XGBoost's predictor, about ten times as quick as NumPy.

Whoever grows trees has one of the two, but often not both.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Floats

if TYPE_CHECKING:
    from .forest import Forest


def compiled(forest: Forest) -> Callable[[Floats], Floats] | None:
    """What sums the leaves for single-precision rows without gaps; None with neither library."""
    if find_spec("sklearn"):
        return _in_scikit_learn(forest)
    return _in_xgboost(forest) if find_spec("xgboost") else None


def _spans(forest: Forest) -> list[tuple[int, int]]:
    edges = [*forest.roots.tolist(), len(forest.left)]
    return list(zip(edges, edges[1:]))


def _in_scikit_learn(forest: Forest) -> Callable[[Floats], Floats]:
    from sklearn.tree import DecisionTreeRegressor

    # A tree of this version shows how to make one, and what fields a node has.
    stump = DecisionTreeRegressor().fit(np.zeros((1, len(forest.importance))), [0.0])
    make, arguments, state = stump.tree_.__reduce__()
    trees = []
    for start, end in _spans(forest):
        left, values = forest.left[start:end], forest.value[start:end]
        nodes = np.repeat(state["nodes"], end - start)
        nodes["left_child"] = np.where(left < 0, -1, left - start)
        nodes["right_child"] = nodes["left_child"] + (left >= 0)
        nodes["feature"] = forest.feature[start:end]
        nodes["threshold"] = np.nextafter(values.astype(float), -np.inf)  # Its test is ≤.
        tree, leaves = make(*arguments), values.astype(float)
        sizes = {"node_count": len(nodes), "nodes": nodes, "values": leaves.reshape(-1, 1, 1)}
        tree.__setstate__({**state, **sizes})
        trees.append((tree, leaves))
    return lambda x: sum((leaves.take(tree.apply(x)) for tree, leaves in trees), np.zeros(len(x)))


def _in_xgboost(forest: Forest) -> Callable[[Floats], Floats]:
    """Through a form of its JSON that all its versions read."""
    import xgboost

    trees = [_tree_json(forest, *each) for each in enumerate(_spans(forest))]
    sizes = {"num_trees": str(len(trees)), "num_parallel_tree": "1", "size_leaf_vector": "0"}
    model = {"gbtree_model_param": sizes, "tree_info": [0] * len(trees), "trees": trees}
    learner = {
        "attributes": {},
        "gradient_booster": {"name": "gbtree", "model": model},
        "learner_model_param": {
            "base_score": "0",
            "num_class": "0",
            "num_feature": str(len(forest.importance)),
        },
        "objective": {"name": "reg:squarederror", "reg_loss_param": {"scale_pos_weight": "1"}},
    }
    document = json.dumps({"learner": learner, "version": [1, 7, 0]})
    booster = xgboost.Booster(model_file=bytearray(document, "ascii"))
    booster.set_param({"nthread": 1})
    return lambda x: np.asarray(booster.inplace_predict(x), dtype=float)


def _tree_json(forest: Forest, number: int, span: tuple[int, int]) -> dict[str, Any]:
    start, end = span
    is_inner = forest.left[start:end] >= 0
    left = np.where(is_inner, forest.left[start:end] - start, -1)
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
            "num_feature": str(len(forest.importance)),
            "size_leaf_vector": "0",
        },
        "left_children": left.tolist(),
        "right_children": (left + is_inner).tolist(),
        "parents": parents.tolist(),
        "split_indices": forest.feature[start:end].tolist(),
        "split_conditions": forest.value[start:end].tolist(),
        "default_left": forest.missing_left[start:end].astype(int).tolist(),
        "split_type": [0] * (end - start),
        **{name: [0.0] * (end - start) for name in unused},
        **{name: [] for name in no_categories},
    }
