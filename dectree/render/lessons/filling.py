"""Filling in the lessons' templates."""

from pathlib import Path
from typing import Any

from dectree.analysis.lessons.criteria import entropy_after, figure_text, weight_text
from dectree.analysis.lessons.lesson import Lesson
from dectree.analysis.rules.conditions import brief_premise, names_asked, node_conditions
from dectree.render.colours import HIGHLIGHT, class_colours
from dectree.render.names import short_names
from dectree.render.templating import templates_of
from dectree.trees.tree import Tree

TEMPLATES = Path(__file__).with_name("templates")
BOARD_CSS = (TEMPLATES / "board.css").read_text("utf-8")


def premise(tree: Tree, node: int, most: int = 3) -> str:
    """Who is in the node. Of more than `most` conditions the latest are kept: they tell it from its neighbours."""
    asked = {name: turn for turn, name in enumerate(names_asked(tree, node))}
    conditions = sorted(node_conditions(tree, node), key=lambda condition: asked[condition.attribute.name])
    return "… " * (len(conditions) > most) + brief_premise(conditions[-most:])


_environment = templates_of("dectree.render.lessons")
_environment.filters.update(
    figure=figure_text, weight=weight_text, entropy_after=entropy_after, short_names=short_names
)
_environment.globals.update(premise=premise, highlight=HIGHLIGHT)


def fill(template: str, lesson: Lesson, **values: Any) -> str:
    classes = lesson.outcome.classes
    colours = class_colours(classes, lesson.outcome.at_risk)
    page = _environment.get_template(f"{template}.html")
    return page.render(lesson=lesson, classes=classes, colours=colours, **values)
