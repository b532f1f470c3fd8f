"""With long and Chinese names, no text is cut off and no page scrolls sideways."""

from pathlib import Path

import pytest

from dectree.ui.pages import PAGES
from tests.browser.helpers import LAPTOP, TABLET, go_to, upload, visit, wait_idle
from tests.classes import make_class

LONG_NAMES = {
    "Quiz 1": "第二单元在线测验成绩（函数的概念与基本初等函数，含课后练习与小组讨论得分）",
    "Essay": "Assignment: Tutor-marked assignment 01, reflective essay on study skills and time management",
    "Video views": "Number_of_lecture_recordings_opened_on_the_course_site_since_the_start_of_term",
}


@pytest.fixture
def watched(page, server):
    page.add_init_script(path=Path(__file__).with_name("clipping.js"))
    visit(page, server.link)
    return page


def faults(page):
    found = []
    for size in (TABLET, LAPTOP):
        page.set_viewport_size(size)
        wait_idle(page)
        found += page.evaluate("layoutFaults()")
    return found


def test_every_page_fits_a_laptop_and_a_tablet(watched):
    found = {"first page": faults(watched)}
    table = make_class(150).rename(columns=LONG_NAMES, errors="raise").to_csv(index=False).encode()
    upload(watched, "Past class", {"name": "class.csv", "mimeType": "text/csv", "buffer": table})
    for label in PAGES.values():
        go_to(watched, label.title)
        found[label.title] = faults(watched)
    assert {title: some for title, some in found.items() if some} == {}


def test_the_check_notices_cut_text_in_a_box_and_on_a_canvas(watched):
    watched.evaluate("""() => {
        document.body.innerHTML = `<p style="width: 30px; overflow: hidden">Unbreakable</p>
            <p style="width: 30px; overflow: auto">Scrollable</p><canvas></canvas>`;
        const pen = document.querySelector("canvas").getContext("2d");
        pen.rect(0, 0, 20, 150);
        pen.clip();
        pen.fillText("Painted", 0, 20);
    }""")
    found = [fault.split()[-1] for fault in watched.evaluate("layoutFaults()")]
    assert found == ["Unbreakable", "Scrollable", "Painted"]
