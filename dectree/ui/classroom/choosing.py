"""You choose: the class builds a tree by hand."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import streamlit as st

from dectree.analysis.lessons.choosing import Building, suggested_cut, values_present
from dectree.analysis.lessons.criteria import CRITERIA
from dectree.analysis.lessons.growth import Contest
from dectree.analysis.lessons.lesson import Lesson, fold_digest
from dectree.errors import InputError
from dectree.pipeline.explaining.lessons import class_lesson
from dectree.render.lessons.boards import choosing_board
from dectree.render.lessons.chapters import part_at
from dectree.trees.hand import questions_of
from dectree.trees.hand_params import HandParams
from dectree.trees.scores import Question
from dectree.ui import state
from dectree.ui.classroom.columns import put_back, taught_course
from dectree.ui.classroom.controls import board
from dectree.ui.classroom.stage import HEIGHT, ROW, Stage, control_row, halves
from dectree.ui.widgets import page_link

HOLD_OUT_FROM = 40
"""In a smaller class, rows are held out only on request."""


@dataclass
class _Draft:
    """The tree so far. It is not the current model until the user says so."""

    subject: Hashable
    hand: HandParams
    clicked: int | None = None

    def change(self, hand: HandParams) -> None:
        self.hand, self.clicked = hand, None


@st.fragment
def choosing(stage: Stage) -> None:
    draft = _draft(stage)
    hand = replace(draft.hand, finish=draft.hand.finish and stage.params.algorithm)
    building = _building(stage, hand)
    leaves = building.open_leaves
    node = draft.clicked if draft.clicked in leaves else next(iter(leaves), None)
    left, right = halves()
    with left:
        with control_row():
            question = _split_controls(draft, building, node)
        stage.draw(
            building.tree,
            "hand-tree",
            HEIGHT - 2 * ROW,
            lit=[] if node is None else [node],
            opened=part_at(building.tree, 0) | building.chosen_nodes,
            on_pick=lambda picked: setattr(draft, "clicked", picked),
        )
        with control_row():
            _model_controls(stage, draft, hand)
    with right:
        algorithm = _building(stage, HandParams(finish=stage.params.algorithm, held_out=hand.held_out))
        records = [building.record("Your tree"), algorithm.record(CRITERIA[stage.params.algorithm].algorithm)]
        board(
            choosing_board(building, node, question, records, stage.show_names),
            key="hand-board",
            height=HEIGHT,
        )


def _lesson(stage: Stage, held_out: bool) -> Lesson:
    return class_lesson(taught_course(), hold_out=held_out) if stage.on_open_class else stage.lesson


def _building(stage: Stage, hand: HandParams) -> Building:
    lesson = _lesson(stage, bool(hand.held_out))
    return stage.remember("building", lambda: Building(lesson, stage.params, hand), hand)


def _blank(stage: Stage, hold_out: bool) -> HandParams:
    return HandParams(held_out=fold_digest(stage.lesson.fold, stage.lesson.outcome) if hold_out else "")


def _draft(stage: Stage) -> _Draft:
    """One for each lesson, so that a look at another lesson loses nothing."""
    key = f"hand-draft {stage.lesson.title}"
    if key not in st.session_state or st.session_state[key].subject is not stage.lesson:
        earlier = [st.session_state[key].hand] if key in st.session_state else []
        saved = [state.settings().model.hand] if stage.on_open_class else []
        fitting = (hand for hand in earlier + saved if hand.choices and _fits(stage, hand))
        blank = _blank(stage, len(stage.lesson.X) >= HOLD_OUT_FROM)
        st.session_state[key] = _Draft(stage.lesson, next(fitting, blank))
    draft: _Draft = st.session_state[key]
    return draft


def _fits(stage: Stage, hand: HandParams) -> bool:
    """Whether a tree that was built before the class or its bins changed can be carried on."""
    if hand.held_out not in ("", _blank(stage, True).held_out):
        return False
    try:
        questions_of(_lesson(stage, bool(hand.held_out)).data, hand)
    except InputError:
        return False
    return True


def _split_controls(draft: _Draft, building: Building, node: int | None) -> Question | None:
    """Returns the question that is being considered."""
    hand, algorithm, question = building.hand, building.params.algorithm, None
    if node is not None:
        question = _ask(building.contest(node), f"{hash(hand)}-{node}")
        # Not a callback: a cut that was typed just before the click reaches Python only with it.
        if st.button("Split", type="primary", disabled=question is None) and question:
            draft.change(building.split(node, question))
            st.rerun()
    st.button(
        "Undo", disabled=not (hand.choices or hand.finish), on_click=draft.change, args=(building.undo(),)
    )
    st.button(
        "Let it finish",
        help=f"Let {CRITERIA[algorithm].algorithm} grow and prune the rest.",
        disabled=node is None,
        on_click=draft.change,
        args=(replace(hand, finish=algorithm),),
    )
    return question


def _ask(contest: Contest, key: str) -> Question | None:
    """An attribute and, where it needs one, a cut or a category."""
    attributes, present = contest.data.attributes, values_present(contest)
    attribute = st.selectbox(
        "Ask about",
        list(present),
        index=None,
        format_func=lambda i: attributes[i].name,
        placeholder="Ask about…" if present else "These students do not differ",
        label_visibility="collapsed",
        key=f"hand-attribute-{key}",
    )
    if attribute is None:
        return None
    values, categories, key = (
        present[attribute],
        attributes[attribute].categories,
        f"hand-value-{key}-{attribute}",
    )
    if categories is None:
        cut = st.number_input(
            "Cut: up to and including",
            min_value=values[0],
            max_value=values[-1],
            value=suggested_cut(contest, attribute, values),
            step=values[1] - values[0],
            format="%g",
            icon=":material/content_cut:",
            label_visibility="collapsed",
            width=130,
            key=key,
        )
        return Question(attribute, threshold=cut)
    if contest.params.algorithm != "cart":
        return Question(attribute)
    category = st.selectbox(
        "This one against the rest",
        list(map(int, values)),
        format_func=categories.__getitem__,
        label_visibility="collapsed",
        width=130,
        key=key,
    )
    return Question(attribute, category=category)


def _model_controls(stage: Stage, draft: _Draft, hand: HandParams) -> None:
    state.bound(
        st.toggle,
        "Hold out a third",
        bool(hand.held_out),
        lambda hold_out: draft.change(_blank(stage, hold_out)),
        disabled=bool(hand.choices),
        help="Set before the first split. These students stay out of sight and test the tree.",
        key="hand-hold-out",
    )
    st.button(
        "Start again", type="tertiary", on_click=draft.change, args=(HandParams(held_out=hand.held_out),)
    )
    if not stage.on_open_class or put_back():
        return
    model = state.settings().model
    if model.algorithm == "hand" and model.hand == hand:
        page_link("tree", f"Current model, tested on {'held-out' if hand.held_out else 'seen'} data")
    elif st.button("Use as the current model", disabled=not hand.choices):
        state.set_model(algorithm="hand", hand=hand, tree=stage.params)
        st.rerun()
