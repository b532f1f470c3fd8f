import os
import subprocess
import sys
from pathlib import Path

import pytest

from dectree.trees import warm
from dectree.trees.kernels.grow import grow

COUNT_COMPILED = """
import sys
sys.path[:] = {path!r}
from dectree.trees.kernels.grow import grow
from dectree.trees.kernels.prune import prune
from dectree.trees.warm import warm_up
warm_up()
print(*(sum(kernel.stats.cache_misses.values()) for kernel in (grow, prune)))
"""


def test_a_second_process_compiles_the_grower_and_runs_nothing_from_the_users_folder(tmp_path):
    (tmp_path / "numpy.py").write_text("raise SystemExit")
    code = COUNT_COMPILED.format(path=[str(Path(entry).resolve()) for entry in sys.path])
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("0 1\n", "")


def test_no_process_is_started_once_the_grower_is_cached(monkeypatch):
    warm.warm_up()
    started = []
    monkeypatch.setattr(subprocess, "Popen", lambda *command, **_: started.append(command))
    warm.warm_up()
    assert not started


@pytest.mark.parametrize(
    "breakage", [(sys, "executable", "no-such-python"), (warm, "__name__", "no_such_module")]
)
def test_the_kernels_are_ready_though_the_second_process_fails(monkeypatch, capfd, breakage):
    monkeypatch.setattr(warm, "awaits_caching", lambda _: True)
    monkeypatch.setattr(*breakage)
    warm.warm_up()
    assert grow.signatures
    assert capfd.readouterr() == ("", "")
