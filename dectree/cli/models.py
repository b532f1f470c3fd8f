"""What `dectree train` and `dectree predict` print."""

import pandas as pd

from dectree.analysis.rules.leaves import leaf_rules
from dectree.analysis.rules.reasons import record_text
from dectree.cli.inputs import ways_on
from dectree.cli.output import note
from dectree.errors import InputError
from dectree.pipeline.advising.watch import watch_class
from dectree.pipeline.course import Course
from dectree.pipeline.stages.listing import Listing
from dectree.pipeline.stages.saved import SavedModel
from dectree.wording import listed

_WATCH = "watch"


def report_model(course: Course) -> None:
    model = course.model
    for rule in leaf_rules(model.tree):
        risk, record = rule.risk(model.at_risk), record_text(model.tree, rule.node, model.at_risk)
        print(f"{rule.text} (risk {risk:.0%}; {record})")
    if course.prepared.current is not None:
        try:
            with ways_on():
                note(*course.listing.notes)
        except InputError as question:  # The model is sound; it is the list that waits for an answer.
            note(str(question))
    elif model.used:
        note(
            f"The tree needs {listed(encoding.feature.name for encoding in model.used)}. If any will not be "
            "known on the day of the list, train again with --ignore COLUMN or with --current FILE."
        )
    verdict = course.verdict
    print(*filter(None, (verdict.text, verdict.outlook, verdict.figures_text)), sep="\n")


def judged_list(saved: SavedModel, listing: Listing) -> pd.DataFrame:
    """Says on stderr what to expect. Where the model has not beaten chance, plain facts are added."""
    verdict = saved.verdict
    flagged = listing.flags(verdict, saved.settings.listing)
    frame = listing.frame(flagged)
    note(verdict.text)
    if verdict.useful:
        note(verdict.expect(listing.risks["risk"].to_numpy(), flagged).text)
        return frame
    watch = watch_class(listing.table, saved.settings.data)
    if not watch.facts.notes:
        return frame
    note(
        f"Do not go by the risks. The column “{_WATCH}” holds plain facts, which are no prediction, about "
        f"{len(watch.frame):,} of the {len(frame):,} students. More terms in training may give a tree that works.",
        *watch.facts.notes,
    )
    return frame.rename(columns={_WATCH: f"{_WATCH} (from the file)"}).assign(**{_WATCH: watch.reasons})
