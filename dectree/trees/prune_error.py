"""C4.5's pruning."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dectree.trees.build import copy_nodes
from dectree.trees.dataset import Dataset
from dectree.trees.grow import UNLIMITED
from dectree.trees.kernels.prune import STEP, Estimate, prune, training_errors
from dectree.trees.kernels.state import NO_ROOM, Nodes, Records
from dectree.trees.params import TreeParams
from dectree.trees.workspace import Sample, new_rows

_NORMAL = NormalDist()


class TrainingErrors(NamedTuple):
    """Of each node, in weight."""

    as_leaf: NDArray[np.float64]
    as_subtree: NDArray[np.float64]
    collapses: NDArray[np.bool_]


class Pruned(NamedTuple):
    nodes: Nodes
    n_steps: int
    steps: Records


def count_errors(nodes: Nodes) -> TrainingErrors:
    errors = np.empty((3, len(nodes.records)))
    training_errors(nodes, errors, 0.0, False)
    return TrainingErrors(errors[0], errors[1], errors[2] > 0)


def collapse(nodes: Nodes, errors_elsewhere: float) -> float:
    """Cut, in place, the subtrees that lower no training error. Return the whole tree's errors before that."""
    errors = np.empty((3, len(nodes.records)))
    training_errors(nodes, errors, errors_elsewhere, True)
    return errors.item(1, 0)


def prune_by_error(
    data: Dataset, params: TreeParams, nodes: Nodes, sample: Sample, max_steps: int | None = None
) -> Pruned:
    """Prune a collapsed tree, using up its `nodes`. With `max_steps`, stop after that many decisions and list them."""
    tested, outline = nodes.records["attribute"], data.outline
    gapless = not outline.has_gaps or not data.coded.columns["has_gaps"][tested[tested >= 0]].any()
    z = _NORMAL.inv_cdf(1 - params.confidence)
    estimate = Estimate(float(params.confidence), z, bool(params.subtree_raising), gapless)
    steps, scratch = np.empty(max_steps or 1, STEP), np.empty(len(data.classes))
    limit = UNLIMITED if max_steps is None else max_steps
    # Without gaps, the kernel copies the rows of one node's lighter branches at a time, and checks no room.
    n_copies = len(sample.rows) * (1 if gapless else 8)
    while True:
        pruned = nodes if gapless else copy_nodes(nodes)
        rows = new_rows(sample, n_copies, len(nodes.records), outline.most_branches)
        n_steps = prune(data.coded, estimate, pruned, rows, scratch, len(sample.rows), steps, limit)
        if n_steps != NO_ROOM:
            return Pruned(pruned, n_steps, steps[: max_steps or 0])
        n_copies *= 4
