"""An upload that does not fit in the memory that the server is allowed."""

import sys

import pytest
from playwright.sync_api import expect

from dectree.home import home
from tests.browser.helpers import DECTREE, free_port, go_to, serving, under_memory_cap, upload, visit


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_an_oversize_upload_is_named_and_the_class_is_kept(new_page, tmp_path):
    huge = tmp_path / "huge.csv"
    huge.write_text("a,b,c,d,e,f,g,h,i,j\n" + "1,2,3,4,5,6,7,8,9,0\n" * 4_000_000)
    port = free_port()
    with serving(
        under_memory_cap(1.7, [DECTREE, "--port", str(port), "--no-browser"]), port, tmp_path / "data"
    ) as server:
        page = new_page()
        visit(page, server.link)
        upload(page, "Past class", home() / "sample_data" / "mooc_past.csv")
        upload(page, "Current class", huge)
        expect(page.get_by_text("huge.csv: This computer ran out of memory")).to_be_visible()
        go_to(page, "Rules")
        expect(page.get_by_text("clearest warning")).to_be_visible()
