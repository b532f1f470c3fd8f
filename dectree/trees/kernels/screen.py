"""Spare the sorting of numbers that cannot win a node. The winner is the same as if all were scored.

Each number's gain is limited from both sides, and with it the average gain. While those limits leave the winner in
doubt, a number is counted again in finer slices and then, if need be, scored in full.
"""

from typing import Any

import numpy as np

from dectree.trees.kernels.candidates import Whole
from dectree.trees.kernels.coarse import CELLS, count_between, count_slices
from dectree.trees.kernels.criteria import threshold_penalty
from dectree.trees.kernels.jit import passage, step
from dectree.trees.kernels.limits import score_borders, upper_limits
from dectree.trees.kernels.state import AVERAGE_SLACK, TOLERANCE, Coarse, Coded, Rules, Search, Verdict

_WORTH_A_SECOND_COUNT = 400
"""Rows."""


@passage
def screen(coarse: Coarse, rules: Rules, search: Search, whole: Whole) -> None:
    """Give each number's candidate its limits. It takes the least gain that it can have, and no score."""
    count_slices(coarse, search, whole.row, whole.weight)
    for place in range(len(coarse.attributes)):
        candidate, starts = search.candidates[coarse.attributes[place]], coarse.starts[place]
        borders = score_borders(
            search.block, search.slice_counts[place * CELLS :], starts, rules, whole.total
        )
        most_cuts = len(whole.row) if borders.any_pooled else borders.n
        least = borders.best_gain - rules.c45 * threshold_penalty(max(most_cuts, 1), whole.total, whole.units)
        penalty = rules.c45 * threshold_penalty(max(borders.n_allowed, 1), whole.total, whole.units)
        most = upper_limits(search.block, borders, rules, whole.total, borders.best_gain, penalty)
        candidate.averaged = least >= TOLERANCE
        candidate.verdict = Verdict.LOST.value if candidate.averaged else Verdict.PENALISED.value
        candidate.gain, candidate.penalty, candidate.score = least * candidate.averaged, 0.0, 0.0
        candidate.most_gain, candidate.most_score = most.gain, most.score
        candidate.in_doubt = most.gain >= TOLERANCE
        candidate.reached, candidate.least_penalty = borders.best_gain, penalty
        candidate.below, candidate.above = starts[most.first_slice], starts[most.last_slice + 1]
        candidate.recount = borders.any_pooled and len(whole.row) >= _WORTH_A_SECOND_COUNT


@passage
def next_to_score(table: Coded, rules: Rules, search: Search, whole: Whole) -> int:
    """The number to score in full next, or -1 if the winner no longer depends on any."""
    while True:
        attribute = _next_in_doubt(rules, search.candidates)
        candidate = search.candidates[attribute]
        if attribute < 0 or not candidate.recount:
            return attribute
        codes, gap = table.codes[attribute], table.columns[attribute].levels
        count_between(search, codes, gap, whole.row, whole.weight, candidate.below, candidate.above)
        borders = score_borders(search.block, search.slice_counts, search.block_index, rules, whole.total)
        most = upper_limits(
            search.block, borders, rules, whole.total, candidate.reached, candidate.least_penalty
        )
        candidate.most_gain = min(candidate.most_gain, most.gain)
        candidate.most_score = min(candidate.most_score, most.score)
        candidate.in_doubt, candidate.recount = most.gain >= TOLERANCE, False


@step
def _next_in_doubt(rules: Rules, candidates: Any) -> int:
    """The likeliest rival of the leader or, if the average gain could change the winner, the vaguest number."""
    low, high = _gain_needed(rules, candidates)
    bar = 0.0
    for candidate in candidates:
        if candidate.verdict == Verdict.LOST.value and candidate.gain - candidate.penalty >= high:
            bar = max(bar, candidate.score)
    bar -= (len(candidates) + 1) * TOLERANCE  # a chain of near-ties reaches no further down
    rival, vaguest, widest, undecided = -1, -1, -1.0, False
    for attribute in range(len(candidates)):
        candidate = candidates[attribute]
        if candidate.in_doubt:
            if candidate.most_gain >= low and candidate.most_score >= bar:
                rival, bar = attribute, candidate.most_score
            if candidate.most_gain - candidate.gain > widest:
                vaguest, widest = attribute, candidate.most_gain - candidate.gain
        elif candidate.verdict == Verdict.LOST.value and candidate.score >= bar:
            undecided |= low <= candidate.gain - candidate.penalty < high
    return vaguest if rival < 0 and undecided else rival


@step
def _gain_needed(rules: Rules, candidates: Any) -> tuple[float, float]:
    """The least and the most that C4.5's average can ask of a winner."""
    if not rules.c45:
        return -np.inf, -np.inf
    least = most = 0.0
    n_sure = n_possible = 0
    for candidate in candidates:
        counts = candidate.averaged
        net = (candidate.gain - candidate.penalty) * counts
        least, most = least + net, most + (candidate.most_gain if candidate.in_doubt else net)
        n_sure, n_possible = n_sure + counts, n_possible + (counts | candidate.in_doubt)
    return least / max(n_possible, 1) - AVERAGE_SLACK, most / n_sure - AVERAGE_SLACK if n_sure else np.inf
