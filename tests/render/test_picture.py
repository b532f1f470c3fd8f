import struct
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pygraphviz
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dectree.render.cards import wrapped
from dectree.render.colours import HIGHLIGHT
from dectree.render.dot import tree_dot
from dectree.render.folding import MOST_BRANCHES, drawn_nodes, opened_nodes
from dectree.render.picture import draw, tree_picture
from dectree.trees.tree import Attribute
from tests.built_trees import Ask, build, deep_tree, quiz_tree


def words(svg):
    """The text of each node of an SVG, by id."""
    groups = ElementTree.fromstring(svg).iterfind(".//{*}g[@class='node']")
    return {
        g.get("id"): "".join(t.text for t in g.iterfind("{*}text")).replace("\xa0", " ").strip()
        for g in groups
    }


def test_nodes_show_branch_title_counts_and_risk():
    shown = words(tree_picture(quiz_tree(), "svg", at_risk=[1]))
    assert shown["n0"] == "Quiz●74 ●26 · 26% risk"
    assert shown["n3"] == "S72% risk●7 ●18"
    assert words(tree_picture(quiz_tree(), "svg"))["n3"] == "Sfail●7 ●18"


def test_dot_has_the_tree_s_edges_and_lights_one_path():
    graph = pygraphviz.AGraph(string=tree_dot(quiz_tree(), lit=[4]))
    assert set(graph.edges()) == {("0", "1"), ("0", "2"), ("1", "3"), ("1", "4"), ("1", "5")}
    assert {edge for edge in graph.edges() if edge.attr["color"] == HIGHLIGHT} == {("0", "1"), ("1", "4")}


@pytest.mark.parametrize(
    "name", ["<B>x</B>", "a&amp;b", r"\N \G \\ \n", '"]>;{', "a]]>b", "测验成绩", "&#60;"]
)
def test_names_are_drawn_as_typed(name):
    tree = build(Ask(Attribute(name), [(1, 0), (0, 1)], cut=1), classes=(name, "other"))
    shown = words(tree_picture(tree, "svg"))
    assert (shown["n0"], shown["n1"]) == (f"{name}●1 ●1", f"≤ 1{name}●1")


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.text(max_size=90))
def test_any_name_can_be_drawn(name):
    tree = build(Ask(Attribute(name, (name, name + "x")), [(1, 0), (0, 1)], branches=(0, 1)), (name, "b"))
    assert all("●1" in text for text in words(tree_picture(tree, "svg")).values())


def test_chinese_wraps_by_width_and_a_long_name_keeps_both_ends():
    assert wrapped("期中考试平均成绩", 8) == ["期中考试", "平均成绩"]
    assert wrapped("期中（平均成绩）", 14) == ["期中（平均成绩）"]
    assert wrapped("Start " + "middle " * 20 + "week 7", 12) == ["Start middle", "middle… week", "7"]


def test_a_large_tree_folds_and_a_lit_path_unfolds():
    tree = deep_tree(6)
    opened = opened_nodes(tree, 4)
    assert sorted(drawn_nodes(tree, opened)) == list(range(7))
    shown = words(draw(tree_dot(tree, lit=[126], opened=opened), "svg"))
    assert "16 leaves folded" in shown["n3"]
    assert "n126" in shown


def test_a_split_on_an_id_draws_only_its_largest_branches():
    ids = Attribute("Id", tuple(f"s{i}" for i in range(500)))
    tree = build(Ask(ids, [(1, 0)] * 500, branches=tuple(range(500))))
    shown = words(draw(tree_dot(tree, lit=[500], opened=opened_nodes(tree, 100)), "svg"))
    assert len(shown) == MOST_BRANCHES + 2
    assert "459 small branches not drawn" in shown["n0"]


def test_png_and_pdf_are_what_they_say():
    png = tree_picture(quiz_tree(), "png")
    assert png.startswith(b"\x89PNG")
    assert all(200 < side < 2000 for side in struct.unpack(">II", png[16:24]))
    assert tree_picture(quiz_tree(), "pdf").startswith(b"%PDF")


def test_threads_can_draw_at_once():
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: tree_picture(deep_tree(3), "svg"), range(24)))) == 1
