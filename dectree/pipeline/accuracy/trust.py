"""What to say of the list in hand."""

from dataclasses import replace

from dectree.analysis.accuracy.verdict import Verdict
from dectree.pipeline.course import Course


def list_sentence(course: Course, with_caveat: bool = True) -> str:
    """What to expect of the list at its chosen size. For a back-test, what it brought."""
    verdict = course.verdict if with_caveat else replace(course.verdict, caveat="")
    if not verdict.useful:
        return verdict.text
    if _is_back_test(course):
        return replace(_at_chosen_size(course), caveat=verdict.caveat).text
    expected = verdict.expect(course.listing.risks["risk"].to_numpy(), course.flags)
    return f"{expected.text} {verdict.caveat}".rstrip()


def list_grounds(course: Course) -> str:
    """What `list_sentence` leaves unsaid: the record behind a forecast, or the forecast from a record."""
    if not course.verdict.useful:
        return ""
    return (
        _at_chosen_size(course).outlook if _is_back_test(course) else replace(course.verdict, caveat="").text
    )


def forecast_and_record(course: Course) -> list[str]:
    """Both sentences, with what to expect first. The verdict's caveat is left for the page to give."""
    sentences = [list_sentence(course, with_caveat=False), list_grounds(course)][
        :: -1 if _is_back_test(course) else 1
    ]
    return list(filter(None, sentences))


def _is_back_test(course: Course) -> bool:
    return course.listing.results is not None


def _at_chosen_size(course: Course) -> Verdict:
    prepared, flagged = course.prepared, course.flags
    risky = prepared.outcome.risky[prepared.past.frame.index.get_indexer(course.listing.risks.index)]
    return replace(course.verdict, flagged=int(flagged.sum()), hits=int((flagged & risky).sum()))
