"""A random forest as plain arrays, walked for a whole batch at once."""

from typing import Any, NamedTuple

import numpy as np

from objsent.classifiers.terms import Array

MAX_COUNT = 255
_STEPS = 8  # between looks for the walks that have ended
_WALKS = 32_768  # at a time, so that they stay in the processor's cache


class Forest(NamedTuple):
    """The nodes of all trees, depth first: a left child follows its parent.

    A walk goes right where the count of `feature` is at least `least`. At a leaf `least` is 0 and
    `right` is the leaf itself, so a walk that has ended stays put.
    """

    roots: Array
    feature: Array
    least: Array
    right: Array
    shares: Array  # (nodes, classes)

    @classmethod
    def fit(cls, estimator: Any, counts: Any, classes: Array) -> "Forest":
        """`estimator` is scikit-learn's RandomForestClassifier, without `max_leaf_nodes`."""
        trees = [member.tree_ for member in estimator.fit(counts, classes).estimators_]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        feature, threshold, right, shares = (
            np.concatenate([getattr(tree, name) for tree in trees])
            for name in ("feature", "threshold", "children_right", "value")
        )
        leaf = right < 0
        return cls(
            roots.astype(np.int32),
            np.where(leaf, 0, feature).astype(np.int32),
            np.where(leaf, 0, threshold + 1).clip(max=MAX_COUNT).astype(np.uint8),
            np.where(leaf, np.arange(len(leaf)), right + roots.repeat(sizes)).astype(np.int32),
            (shares[:, 0] * leaf[:, None]).astype(np.float32),
        )

    def is_sound(self) -> bool:
        """Whether every walk ends."""
        nodes = np.arange(len(self.right))
        return bool(np.where(self.least, self.right > nodes, self.right == nodes).all())

    def votes(self, counts: Array) -> Array:
        """From uint8 counts of shape (posts, features), shares of shape (posts, classes)."""
        step = max(1, _WALKS // len(self.roots))
        leaves = [self._leaves(counts[at : at + step]) for at in range(0, len(counts), step)]
        votes: Array = self.shares[np.concatenate(leaves)].mean(axis=1, dtype=float)
        return votes

    def _leaves(self, counts: Array) -> Array:
        posts, width = counts.shape
        leaves = np.tile(self.roots.astype(np.intp), posts)
        walks, nodes = np.arange(len(leaves)), leaves
        rows = walks // len(self.roots) * width
        while len(walks):
            for _ in range(_STEPS):
                goes_right = counts.take(rows + self.feature.take(nodes)) >= self.least.take(nodes)
                nodes = np.where(goes_right, self.right.take(nodes), nodes + 1)
            leaves[walks] = nodes
            going = np.flatnonzero(self.least.take(nodes))
            walks, nodes, rows = walks[going], nodes[going], rows[going]
        return leaves.reshape(posts, -1)
