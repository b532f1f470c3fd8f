"""Whether a model can be trusted, judged on students it never saw, and what to expect of its list."""

from dataclasses import dataclass, replace
from itertools import pairwise
from math import isnan
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from dectree.analysis.accuracy.chance import BEYOND_CHANCE, lead_over_chance
from dectree.analysis.accuracy.scoring import DECIMALS, Z_95, Predictions, Range, Tally
from dectree.wording import counted

FEWEST_STUDENTS, FEWEST_OF_A_KIND = 20, 5
_SMALL_CLASS, _SMALL_KIND = 50, 10
_SMALLEST_BAND, _SHORT_LIST = 15, 20
# Shares of the class from the highest risk down. They are close at the top, where lists end.
_BAND_ENDS = (0.01, 0.025, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.85)
_BAND_RISKS = (0.1, 0.25, 0.5, 0.75, 0.9)

Event = Literal["fail", "drop out", "fail or drop out", "be at risk"]
_PAST: dict[Event, str] = {
    "fail": "failed",
    "drop out": "dropped out",
    "fail or drop out": "failed or dropped out",
    "be at risk": "proved to be at risk",
}


@dataclass(frozen=True)
class Band:
    """The record of the held-out students with a risk from `low` up to the band above."""

    low: float
    students: int
    at_risk: int


@dataclass(frozen=True)
class Expectation:
    """What a list of current students should bring, with 95% ranges."""

    flagged: int
    hits: float
    hits_range: Range
    missed: float
    missed_range: Range
    event: Event

    @property
    def text(self) -> str:
        who = "student at risk" if round(self.missed) == 1 else f"who {self.event.replace('be at', 'are at')}"
        missed = f"{who} will be missed ({_span(self.missed_range)})"
        if not self.flagged:
            return f"With nobody flagged, about {self.missed:,.0f} {missed}."
        students = counted(self.flagged, "student")
        hits = (
            f"Of {students} flagged, expect about {self.hits:,.0f} to {self.event} ({_span(self.hits_range)})"
        )
        return f"{hits}; about {self.missed:,.0f} {missed}." if self.missed_range.high else f"{hits}."


@dataclass(frozen=True)
class Verdict:
    kind: Literal["useful", "chance", "too few"]
    students: int
    at_risk: int
    flagged: int = 0
    hits: int = 0
    auc: float | None = None
    bands: tuple[Band, ...] = ()
    """From the highest risk down."""
    event: Event = "be at risk"
    seen: bool = False
    """The tree was shaped on the students that it is judged on, so the figures flatter it."""
    caveat: str = ""
    """Why even good figures are no sign of foresight."""

    @property
    def useful(self) -> bool:
        return self.kind == "useful"

    @property
    def tally(self) -> Tally:
        return Tally(self.students, self.at_risk, self.flagged, self.hits)

    @property
    def text(self) -> str:
        if self.kind == "too few":
            return (
                f"There are too few past students to tell whether the tree works ({self.students:,} to test it "
                f"on, of whom {self.at_risk:,} {_PAST[self.event]}), so nobody is flagged."
            )
        whom = f"past students that the tree {'was built from' if self.seen else 'had not seen'}"
        if self.kind == "chance":
            return f"On {whom}, it did no better than chance, so nobody is flagged."
        past = _PAST[self.event]
        return (
            f"On {whom}, {self.hits:,} of the {self.flagged:,} flagged {past}; "
            f"of the {self.at_risk:,} who {past}, it missed {self.tally.missed:,}. {self.caveat}"
        ).rstrip()

    @property
    def outlook(self) -> str:
        """What to expect of a short list in a class like the past one; empty without a list to trust."""
        others, size = self.students - self.flagged, min(self.flagged, _SHORT_LIST)
        if not (self.useful and size and others):
            return ""
        record = (Band(1, self.flagged, self.hits), Band(0, others, self.tally.missed))
        flagged = np.arange(round(size * self.students / self.flagged)) < size
        text = replace(self, bands=record).expect(flagged.astype(float), flagged).text
        return text if size == self.flagged else f"For example, {text[0].lower()}{text[1:]}"

    @property
    def figures_text(self) -> str:
        if self.auc is None:
            return ""
        tally = self.tally
        shares = (tally.accuracy, tally.precision, tally.recall, tally.f1)
        accuracy, precision, recall, f1 = ("n/a" if isnan(value) else f"{value:.0%}" for value in shares)
        return (
            f"{'On seen data' if self.seen else 'Held out'} ({self.students:,} past students): "
            f"accuracy {accuracy}, precision {precision}, recall {recall}, F1 {f1}, AUC {self.auc:.2f}. "
            f"Always-pass baseline: accuracy {tally.always_pass.accuracy:.0%}, recall 0%."
        )

    def expect(self, risk: NDArray[np.float64], flagged: NDArray[np.bool_]) -> Expectation:
        """From what became of held-out students with like risks, since a tree's own risks can be too sure."""
        lows = np.array([band.low for band in self.bands[:-1]])
        band = np.searchsorted(-lows, -risk.round(DECIMALS))
        hits, missed = self._expected(band[flagged]), self._expected(band[~flagged])
        return Expectation(int(flagged.sum()), *hits, *missed, self.event)

    def _expected(self, band: NDArray[np.intp]) -> tuple[float, Range]:
        """The range allows for the luck of the new class and for that of the past one."""
        now = np.bincount(band, minlength=len(self.bands))
        past, at_risk = np.array([(b.students, b.at_risk) for b in self.bands]).T
        mean, eased = float(now @ (at_risk / past)), (at_risk + 0.5) / (past + 1)
        reach = Z_95 * float((now * eased * (1 - eased)) @ (1 + now / past)) ** 0.5
        return mean, Range(max(mean - reach, 0), min(mean + reach, len(band)))


def _span(counts: Range) -> str:
    low, high = f"{counts.low:,.0f}", f"{counts.high:,.0f}"
    return f"very likely {low}" if low == high else f"likely {low} to {high}"


def too_few(risky: NDArray[np.bool_], students: NDArray[np.intp]) -> bool:
    """`students` numbers the rows, with one number for all the rows of a student."""
    everyone, at_risk = len(np.unique(students)), len(np.unique(students[risky]))
    return everyone < FEWEST_STUDENTS or min(at_risk, len(np.unique(students[~risky]))) < FEWEST_OF_A_KIND


def judge(predictions: Predictions, event: Event = "be at risk", seen: bool = False) -> Verdict:
    tally, auc = predictions.tally, predictions.auc
    if isnan(auc):
        return Verdict("too few", tally.students, tally.at_risk, event=event, seen=seen)
    small = tally.students < _SMALL_CLASS or min(tally.at_risk, tally.students - tally.at_risk) < _SMALL_KIND
    return Verdict(
        "useful" if lead_over_chance(predictions) > BEYOND_CHANCE else "too few" if small else "chance",
        tally.students,
        tally.at_risk,
        tally.flagged,
        tally.hits,
        auc,
        _bands(predictions),
        event,
        seen,
    )


def _bands(predictions: Predictions) -> tuple[Band, ...]:
    """A band that fared no better than the one above joins it."""
    order = np.argsort(-predictions.risk, kind="stable")
    risk, risky = predictions.risk[order].round(DECIMALS), predictions.risky[order]
    bands: list[Band] = []
    for start, end in pairwise(_band_edges(risk)):
        # A band reaches halfway to the next, since the final tree's risks fall between those of the folds.
        low = (risk[end - 1] + risk[end]) / 2 if end < len(risk) else 0.0
        band = Band(round(float(low), DECIMALS), end - start, int(risky[start:end].sum()))
        while bands and band.at_risk * bands[-1].students >= bands[-1].at_risk * band.students:
            above = bands.pop()
            band = Band(band.low, above.students + band.students, above.at_risk + band.at_risk)
        bands.append(band)
    return tuple(bands)


def _band_edges(falling: NDArray[np.float64]) -> list[int]:
    """Positions in the sorted risks. A band so small that it would tell of one student joins its nearest."""
    cuts = np.concatenate([falling[(np.array(_BAND_ENDS) * len(falling)).astype(int)], _BAND_RISKS])
    edges = sorted({0, *np.searchsorted(-falling, -cuts, side="right").tolist(), len(falling)})
    while len(edges) > 2 and np.diff(edges).min() < _SMALLEST_BAND:
        smallest = int(np.diff(edges).argmin())
        means = np.add.reduceat(falling, edges[:-1]) / np.diff(edges)
        steps = [np.inf, *-np.diff(means), np.inf]
        del edges[smallest + (steps[smallest + 1] < steps[smallest])]
    return edges
