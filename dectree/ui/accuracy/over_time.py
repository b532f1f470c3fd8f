"""The test on a later term, and accuracy week by week."""

from math import isnan

import streamlit as st

from dectree.pipeline.accuracy.baselines import figures_table
from dectree.pipeline.accuracy.over_time import log_weeks, on_later_term, past_terms, week_by_week
from dectree.pipeline.course import Course
from dectree.pipeline.stages.heldout import HeldOut
from dectree.render.charts.accuracy import weekly_chart
from dectree.render.escape import escape_markdown
from dectree.ui.accuracy.tables import figures_grid
from dectree.ui.widgets import chart, page_link
from dectree.wording import list_text, listed

_BY_HAND = "This test grows the tree again, which cannot be done for one built by hand."


def terms_panel(course: Course, held_out: HeldOut) -> None:
    terms = past_terms(course)
    if len(terms) < 2:
        st.markdown(
            "The sternest test is to learn from earlier terms and predict a later one. It needs results from two "
            "terms or more: add their exports to the past class, or choose the column that tells them apart."
        )
        page_link("data")
        return
    if not course.refits:
        st.markdown(_BY_HAND)
        return
    lead = st.container()
    term = st.selectbox("Test on", terms[:0:-1], width=240)
    test = on_later_term(course, term)
    verdict = test.held_out.verdict
    result = {
        "useful": verdict.text,
        "chance": "It did no better than chance there, so do not count on it for a new term.",
        "too few": f"With {verdict.students:,} students, {verdict.at_risk:,} of them at risk, that is too few to tell.",
    }[verdict.kind]
    learned = f"A tree grown on {list_text(test.earlier, 'and')} was tested on {term}."
    lead.markdown(f"**{escape_markdown(learned)}** {escape_markdown(result)}")
    tests = {
        f"Earlier terms, tested on {term}": test.held_out.predictions,
        "All terms mixed": held_out.predictions,
    }
    figures_grid(figures_table(tests), name="later-term")
    st.caption("A student's own earlier rows are never used to predict that student.")


def weeks_panel(course: Course, held_out: HeldOut) -> None:
    if not log_weeks(course):
        st.markdown(
            "To see how early in the term a warning can be trusted, add a dated activity log to the past class."
        )
        page_link("data")
        return
    if not course.refits:
        st.markdown(_BY_HAND)
        return
    weekly = week_by_week(course)
    figures = weekly.figures
    last, useful = figures.iloc[-1], figures[figures["useful"]]
    tree = "a tree of the dated records alone" if weekly.undated else "the tree"
    if useful.empty:
        st.markdown(f"**In none of these weeks does {tree} beat chance.**")
    elif len(useful) == 1 and not last["useful"]:
        st.markdown(f"**Only in week {useful['week'].iloc[0]} does {tree} beat chance**, which may be luck.")
    else:
        first = useful.iloc[0]
        later = first["week"] < last["week"] and not isnan(last["auc"])
        st.markdown(
            f"**{tree.capitalize()} first beats chance in week {first['week']}**, when it finds "
            f"{first['recall']:.0%} of those at risk (AUC {first['auc']:.2f})."
            + f" In week {last['week']} it finds {last['recall']:.0%} (AUC {last['auc']:.2f})."
            * bool(later)
        )
    chart(weekly_chart(figures), key="weekly-chart")
    note = (
        "Each week counts only the students who had not left by then. A hollow dot is no better than chance."
    )
    if weekly.undated:
        note += f" Left out, because the files do not say when they became known: {listed(weekly.undated)}."
    st.caption(escape_markdown(note))
    figures_grid(figures, name="week-by-week")
