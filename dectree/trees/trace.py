"""How a tree was grown and pruned, worked out on demand by the same code that fits it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dectree.trees.build import build_tree, copy_nodes, cut, tidy
from dectree.trees.by_hand import branch_sample
from dectree.trees.dataset import Dataset
from dectree.trees.divide import grow_nodes
from dectree.trees.grow import make_rules
from dectree.trees.holdout import check_splits, hold_out
from dectree.trees.kernels.prune import Action
from dectree.trees.kernels.state import AT_CUT, ONE_CATEGORY, Nodes, Stop
from dectree.trees.params import TreeParams
from dectree.trees.prune_cost import Links, best_alpha, cross_validate, find_links
from dectree.trees.prune_error import count_errors, prune_by_error
from dectree.trees.scores import Question
from dectree.trees.search import NodeSearch, gain_curve, search
from dectree.trees.threads import thread_count
from dectree.trees.tree import Tree
from dectree.trees.workspace import Sample, sample_of


@dataclass(frozen=True)
class PruningStep:
    """One decision. `as_leaf`, `as_subtree` and `as_branch` are the errors compared, in weight.

    collapse: training errors. error: estimated errors. cost: training errors, after earlier cuts.
    holdout: errors on the held-out rows, with the node's children as leaves.
    """

    method: Literal["collapse", "error", "cost", "holdout"]
    node: int
    action: Action
    weight: float
    errors: float
    """The node's training errors as a leaf."""
    as_leaf: float
    as_subtree: float
    as_branch: float | None = None
    """With the subtree of the heaviest `child` raised into the node's place."""
    child: int | None = None
    alpha: float | None = None
    leaves: int | None = None
    """cost: those of the subtree. alpha = (as_leaf - as_subtree) / (leaves - 1) / the root's weight."""


class Stage(NamedTuple):
    """A partly pruned tree. Each node has two numbers in the grown tree, which differ after raising."""

    tree: Tree
    place: NDArray[np.int64]
    """The node that steps refer to it by."""
    source: NDArray[np.int64]
    """The node whose split it has."""


class Trace:
    """Nodes are numbered as in `grown`, the tree before pruning."""

    def __init__(self, data: Dataset, params: TreeParams, sample: Sample | None = None) -> None:
        self.data, self.params = data, params
        self._rules, self._root = (
            make_rules(data, params),
            sample_of(data.weights) if sample is None else sample,
        )
        self._threads = thread_count(None, len(self._root.rows) * len(data.attributes))
        if params.pruning_method == "holdout":
            self._root, self._held = hold_out(data, self._root, params.holdout_share, params.seed)
        self._nodes = tidy(grow_nodes(data, self._rules, self._root, self._threads)).nodes
        self.grown = build_tree(data, self._nodes)

    @cached_property
    def order(self) -> list[int]:
        """Every node in the order of growth: depth first, first branch first."""
        order, stack = [], [0]
        while stack:
            order.append(stack.pop())
            stack.extend(reversed(self.grown.children(order[-1])))
        return order

    def stop(self, node: int) -> Stop:
        return Stop(self._nodes.records["stop"][node])

    def question(self, node: int) -> Question:
        """The split of an inner node."""
        record = self._nodes.records[node]
        return Question(
            int(record["attribute"]),
            float(record["threshold"]) if record["kind"] == AT_CUT else None,
            int(record["cut"]) if record["kind"] == ONE_CATEGORY else None,
        )

    def sample(self, node: int) -> Sample:
        sample, tree = self._root, self.grown
        for child in tree.path(node)[1:]:
            parent = tree.parent[child]
            branch = child - tree.first_child[parent]
            sample = branch_sample(self.data, sample, self.question(parent), branch, tree.share[child])
        return sample

    def search(self, node: int) -> NodeSearch:
        return search(self.data, self.params, self.sample(node), self.grown.depth[node])

    def gain_curve(self, node: int, attribute: int) -> pd.DataFrame:
        return gain_curve(self.data, self.params, self.sample(node), attribute)

    @cached_property
    def steps(self) -> list[PruningStep]:
        """The decisions that lead from `grown` to the fitted tree."""
        match self.params.pruning_method:
            case "error":
                return self._collapse_steps + self._error_steps()
            case "cost":
                return [step for step in self.cost_steps if (step.alpha or 0.0) <= self.alpha]
            case "holdout":
                check = check_splits(self.data, self.grown, self._held)
                return self._top_down("holdout", check.fails, check.as_leaf, check.as_split)
        return []

    def after(self, n_steps: int) -> Stage:
        """The tree after the first `n_steps` of `steps`."""
        done = self.steps[:n_steps]
        nodes = self._cut([step for step in done if step.method != "error"])
        if n_decisions := sum(step.method == "error" for step in done):
            nodes = prune_by_error(self.data, self.params, nodes, self._root, n_decisions).nodes
        return self._stage(nodes)

    @cached_property
    def final(self) -> Stage:
        return self.after(len(self.steps))

    @cached_property
    def cost_steps(self) -> list[PruningStep]:
        """Cost-complexity pruning all the way to the root, weakest link first."""
        links, total = self._links, self._root.weights.sum()
        nodes = np.flatnonzero((self.grown.n_children > 0) & (links.alpha < links.until))
        return [
            PruningStep(
                "cost",
                node,
                Action.CUT,
                weight=float(self.grown.counts[node].sum()),
                errors=float(links.errors[node] * total),
                as_leaf=float(links.errors[node] * total),
                as_subtree=float(max(links.errors[node] - links.saved_errors[node], 0.0) * total),
                alpha=float(links.alpha[node]),
                leaves=int(links.saved_leaves[node]) + 1,
            )
            for node in nodes[np.argsort(links.alpha[nodes], kind="stable")].tolist()
        ]

    def after_cost_steps(self, n_steps: int) -> Stage:
        return self._stage(self._cut(self.cost_steps[:n_steps]))

    @cached_property
    def cost_path(self) -> pd.DataFrame:
        """A row for each tree of the path: `alpha`, `leaves`, `training_error`, `cv_error` (as shares)."""
        links, alphas = self._links, self._links.alphas
        errors = cross_validate(self.data, self.params, self._rules, self._root, alphas, self._threads)
        return pd.DataFrame(
            {
                "alpha": alphas,
                "leaves": links.sum_over_leaves(np.ones(self.grown.n_nodes), alphas).astype(np.int64),
                "training_error": links.sum_over_leaves(links.errors, alphas).clip(0),
                "cv_error": errors,
            }
        )

    @cached_property
    def alpha(self) -> float:
        """The alpha that cost-complexity pruning uses."""
        if self.params.alpha is not None:
            return self.params.alpha
        return best_alpha(self.cost_path["alpha"].to_numpy(), self.cost_path["cv_error"].to_numpy())

    @cached_property
    def _links(self) -> Links:
        return find_links(self._nodes)

    @cached_property
    def _collapse_steps(self) -> list[PruningStep]:
        errors = count_errors(self._nodes)
        steps = self._top_down("collapse", errors.collapses, errors.as_leaf, errors.as_subtree)
        return [step for step in steps if step.action == Action.CUT]

    def _top_down(
        self,
        method: Literal["collapse", "holdout"],
        cuts: NDArray[np.bool_],
        as_leaf: NDArray[np.float64],
        as_subtree: NDArray[np.float64],
    ) -> list[PruningStep]:
        errors, weights = count_errors(self._nodes).as_leaf, self.grown.counts.sum(axis=1)
        reached = set(tidy(cut(self._nodes, cuts)).origin.tolist())
        figures = np.column_stack([weights, errors, as_leaf, as_subtree])
        return [
            PruningStep(method, node, Action.CUT if cuts[node] else Action.KEEP, *figures[node].tolist())
            for node in self.order
            if node in reached and self.grown.n_children[node]
        ]

    def _error_steps(self) -> list[PruningStep]:
        nodes = self._cut(self._collapse_steps)
        n_steps = prune_by_error(self.data, self.params, copy_nodes(nodes), self._root).n_steps
        decisions = prune_by_error(self.data, self.params, nodes, self._root, n_steps).steps.tolist()
        return [
            PruningStep(
                "error",
                node,
                Action(action),
                weight,
                errors,
                as_leaf,
                as_subtree,
                as_branch if self.params.subtree_raising else None,
                child,
            )
            for node, action, child, weight, errors, as_leaf, as_subtree, as_branch in decisions
        ]

    def _cut(self, steps: list[PruningStep]) -> Nodes:
        return cut(self._nodes, np.array([s.node for s in steps if s.action == Action.CUT], np.int64))

    def _stage(self, nodes: Nodes) -> Stage:
        tree, place = build_tree(self.data, nodes), tidy(nodes).origin
        return Stage(
            tree, place, np.where(tree.n_children, self.grown.parent[place[tree.first_child]], place)
        )
