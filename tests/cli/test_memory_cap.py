"""The real command under `ulimit -v`."""

import subprocess
import sys

import pytest

from dectree.home import home
from tests.browser.helpers import DECTREE, under_memory_cap

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")

TRAIN = ["train", str(home() / "sample_data" / "mooc_past.csv"), "-o", "model.json"]


def run(gigabytes, folder, *arguments):
    command = under_memory_cap(gigabytes, [DECTREE, *arguments])
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("arguments", [[], ["read", "any.csv"], TRAIN])
def test_a_cap_too_low_to_start_under_is_named(tmp_path, arguments):
    result = run(0.5, tmp_path, *arguments)
    assert result.returncode == 1
    assert result.stderr.startswith("dectree: Programs here may use 0.5 GB of memory")


def test_help_needs_no_room(tmp_path):
    assert "--outcome" in run(0.5, tmp_path, "train", "--help").stdout


def test_a_class_is_learned_under_a_cap_that_the_libraries_would_fill_with_reserves(tmp_path):
    result = run(1.5, tmp_path, *TRAIN, "--outcome", "Final grade", "--fail-below", "60")
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "model.json").stat().st_size > 0


def test_a_file_that_does_not_fit_is_refused_in_one_sentence(tmp_path):
    (tmp_path / "wide.csv").write_text("a,b,c,d,e,f,g,h,i,j\n" + "1,2,3,4,5,6,7,8,9,0\n" * 4_000_000)
    result = run(0.8, tmp_path, "read", "wide.csv")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("dectree: This computer ran out of memory")
