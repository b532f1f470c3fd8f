"""The week of the cut, when none is chosen and no current log gives one."""

from math import ceil

from dectree.errors import InputError
from dectree.pipeline.settings import DataSettings
from dectree.pipeline.stages.cohorts import Cohorts, Cut, cut_at_current, short_of
from dectree.pipeline.stages.prepared import are_stragglers, outcome_rule
from dectree.prepare.outcome import NO_RESULT, read_outcome
from dectree.wording import as_labels

_EARLIEST_WEEK, _OF_THE_TERM = 4, 1 / 3


def usual_cut(whole: Cohorts, settings: DataSettings) -> Cut | None:
    """Where the log of the students without a result ends; with no such class, a third of the way in.

    A tree that has seen the logs to their end tests well, and is of no use while there is time to help.
    """
    files = whole.assembled
    if whole.current is not None or files.plan.as_of_week is not None or not files.weeks:
        return None
    try:
        rule = outcome_rule(whole, settings.outcome)
        waiting = read_outcome(whole.past, rule, False).codes == NO_RESULT
    except InputError:
        return None  # The cohorts are needed to mend the outcome.
    if rule.column in (files.conduct, files.next_conduct):
        return None
    if waiting.any() and not are_stragglers(whole.past, waiting, whole.term):
        terms = as_labels(whole.past.frame[files.term])[waiting].mode() if files.term else ()
        so_far = short_of([files.weeks[term] for term in terms if term in files.weeks], files)
        return cut_at_current(so_far) if so_far else None
    length = max(files.weeks.values())
    week = max(_EARLIEST_WEEK, ceil(length * _OF_THE_TERM))
    note = (
        f"With no current class, the logs are cut at week {week} of {length:.3g}, "
        "so that the tree is tested while there is still time to help."
    )
    return Cut(week, note) if week < length else None
