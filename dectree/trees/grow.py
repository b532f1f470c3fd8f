"""Run the growing kernel."""

from typing import NamedTuple

import numpy as np

from dectree.trees.coarse import UNSCREENED
from dectree.trees.dataset import Dataset
from dectree.trees.kernels import state
from dectree.trees.kernels.grow import grow
from dectree.trees.kernels.state import FRAME, NO_ROOM, TOLERANCE, Coarse, Nodes, Records, Rows, Rules, Search
from dectree.trees.memory import even_weights, scratch
from dectree.trees.params import TreeParams
from dectree.trees.workspace import Sample, new_nodes, new_rows, new_search, new_sorter

UNLIMITED = np.iinfo(np.int64).max
TAYLOR_DIVISORS = {"branches": state.BRANCHES, "class-share": state.CLASS_SHARE, "class-mix": state.CLASS_MIX}


class Branch(NamedTuple):
    """A node that is still to be grown."""

    node: int
    sample: Sample


class Growth(NamedTuple):
    nodes: Nodes
    search: Search
    """Holds the candidates of the last node that was searched."""
    handed: list[Branch]


def make_rules(data: Dataset, params: TreeParams) -> Rules:
    algorithm = params.algorithm
    divisors = {"c45": state.BRANCHES, "taylor": TAYLOR_DIVISORS[params.taylor_split]}
    many_values = 0.3 * data.total_weight - TOLERANCE
    return Rules(
        measure=state.ENTROPY if algorithm in ("c45", "id3") else state.GINI,
        divisor=divisors.get(algorithm, state.NO_DIVISOR),
        c45=algorithm in divisors,
        two_way=algorithm == "cart",
        min_leaf=max(float(params.min_leaf), 2 * TOLERANCE),
        min_gain=float(params.min_gain),
        max_depth=UNLIMITED if params.max_depth is None else int(min(params.max_depth, UNLIMITED)),
        many_values=np.inf if data.outline.fewest_categories >= many_values else many_values,
        n_drawn=len(data.attributes),
        least_part=0.0,
    )


def grow_here(
    data: Dataset,
    rules: Rules,
    sample: Sample,
    depth: int = 0,
    seed: int = 0,
    hand_over: int = UNLIMITED,
    coarse: Coarse = UNSCREENED,
) -> Growth:
    """Grow on this thread, except for the root's children with `hand_over` rows or more."""
    table, n_classes, n_rows = data.coded, len(data.classes), len(sample.rows)
    n_branches = data.outline.most_branches
    handed = np.empty(min(n_branches, n_rows // hand_over), FRAME)
    staying, room = min(n_rows, n_branches * hand_over), 1
    while True:
        capacity = room * (2 * staying + 4 * n_branches)
        copies = room * (n_rows + 8 * min(n_rows, staying)) if data.outline.has_gaps else 0
        nodes, rows = new_nodes(capacity, n_classes), new_rows(sample, copies, capacity, n_branches)
        sorter, search = new_sorter(rows, n_classes), new_search(table, coarse, rows, n_classes)
        n_nodes, n_handed = grow(
            table, coarse, rules, nodes, rows, sorter, search, n_rows, depth, seed, hand_over, handed
        )
        if n_nodes != NO_ROOM:
            nodes = Nodes(nodes.records[:n_nodes], nodes.counts[:n_nodes])
            return Growth(nodes, search, [_branch(rows, handed[i]) for i in range(n_handed)])
        room *= 4


def _branch(rows: Rows, frame: Records) -> Branch:
    known, share = slice(frame["start"], frame["end"]), frame["share"]
    gaps = slice(frame["gap_start"], frame["gap_end"]) if share > TOLERANCE else slice(0)
    row, weight, gap_row = rows.row[known], rows.weight[known], rows.row[gaps]
    size = len(row) + len(gap_row)
    if len(gap_row) or weight.min() < weight.max():
        weight = np.concatenate([weight, rows.weight[gaps]], out=scratch(size, size, np.float64))
        weight[len(row) :] *= share
    else:
        weight = even_weights(weight[0], size)
    row = np.concatenate([row, gap_row], out=scratch(size, size, np.uint32))
    return Branch(int(frame["node"]), Sample(row, weight))
