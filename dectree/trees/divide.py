"""Grow a tree in parts, so that every core has work and each part's rows fit in the processor's cache.

A large part is only split once, and hands its large branches on as parts of their own. When the last of those
is done, they are grafted on and the part is finished. The tree is the same however it was divided.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from dectree.trees.build import copy_nodes, graft, tidy
from dectree.trees.coarse import UNSCREENED, coarse_copy
from dectree.trees.dataset import Dataset
from dectree.trees.grow import UNLIMITED, grow_here
from dectree.trees.kernels.state import Coarse, Nodes, Rules
from dectree.trees.params import TreeParams
from dectree.trees.prune_error import collapse, prune_by_error
from dectree.trees.threads import Job, run_jobs
from dectree.trees.workspace import Sample

_CACHED_ROWS = 16_000
"""About how many rows' codes stay in the cache."""
_PARTS_A_THREAD = 2
_SPARSE, _SPARSE_IF_SCREENED = 8, 16
"""A part that has less than one in this many of its table's rows gets a table of its own. Screening reads few codes."""


class _Subtree(NamedTuple):
    nodes: Nodes
    errors: float
    """Its training errors before any pruning."""


@dataclass
class _Part:
    data: Dataset
    sample: Sample
    depth: int = 0
    parent: "_Part | None" = None
    joint: int = 0
    """The node of the parent that this part replaces."""
    stem: Nodes = field(init=False)
    n_handed: int = 0
    returned: dict[int, _Subtree] = field(default_factory=dict)
    n_returned: Callable[[], int] = field(default_factory=lambda: count(1).__next__)


def grow_nodes(
    data: Dataset, rules: Rules, sample: Sample, threads: int = 1, pruning: TreeParams | None = None
) -> Nodes:
    """Grow a tree and, given the settings for `pruning`, collapse it and prune it by estimated errors."""
    large = _CACHED_ROWS
    if threads > 1:
        large = min(large, len(sample.rows) // (_PARTS_A_THREAD * threads))
    if max(len(sample.rows), data.n_rows // _SPARSE) <= large:
        grown = grow_here(data, rules, sample, coarse=coarse_copy(data, rules))
        return _join(data, sample, grown.nodes, {}, pruning).nodes
    trees: list[Nodes] = []

    def grow_part(part: _Part, coarse: Coarse) -> list[Job]:
        coarse = _compact(part, coarse)
        hand_over = max(large // 4, 1) if len(part.sample.rows) > large else UNLIMITED
        stem, _, handed = grow_here(
            part.data, rules, part.sample, part.depth, hand_over=hand_over, coarse=coarse
        )
        part.stem = copy_nodes(stem)  # lets the larger buffers go
        part.n_handed = len(handed)
        handed.sort(key=lambda branch: len(branch.sample.rows))  # the last is taken first
        branches = [_Part(part.data, rows, part.depth + 1, part, node) for node, rows in handed]
        return [partial(grow_part, branch, coarse) for branch in branches] or finish_part(part)

    def finish_part(part: _Part) -> list[Job]:
        subtree = _join(part.data, part.sample, part.stem, part.returned, pruning)
        if part.parent is None:
            trees.append(subtree.nodes)
            return []
        # Most nodes are cut off by now, and every ancestor would copy them.
        part.parent.returned[part.joint] = (
            subtree._replace(nodes=tidy(subtree.nodes).nodes) if pruning else subtree
        )
        return [partial(finish_part, part.parent)] if part.parent.n_returned() == part.parent.n_handed else []

    # Only jobs that grow hold the coarse copy, so it is gone when the largest parts are pruned.
    run_jobs(lambda: grow_part(_Part(data, sample), coarse_copy(data, rules, threads)), threads)
    return trees[0]


def _compact(part: _Part, coarse: Coarse) -> Coarse:
    """Give a sparse part a table of its own. Return the coarse copy of the table that it then has."""
    rows, sparse = part.sample.rows, _SPARSE if coarse is UNSCREENED else _SPARSE_IF_SCREENED
    if part.data.n_rows <= max(_CACHED_ROWS, sparse * len(rows)):
        return coarse
    part.data = part.data.take(rows)
    part.sample = Sample(np.arange(len(rows), dtype=np.uint32), part.sample.weights)
    return coarse if coarse is UNSCREENED else coarse._replace(cells=coarse.cells.take(rows, axis=0))


def _join(
    data: Dataset, sample: Sample, stem: Nodes, returned: dict[int, _Subtree], pruning: TreeParams | None
) -> _Subtree:
    """Take the returned branches, which are pruned already, graft them on, and prune the rest."""
    nodes, errors, joints = stem, 0.0, sorted(returned)
    if pruning:
        errors = collapse(stem, sum([returned[joint].errors for joint in joints], 0.0))
    if joints:
        nodes = graft(
            [stem, *(returned.pop(joint).nodes for joint in joints)], [(0, joint) for joint in joints]
        )
    return _Subtree(prune_by_error(data, pruning, nodes, sample).nodes if pruning else nodes, errors)
