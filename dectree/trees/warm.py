"""Have the kernels ready before they are needed."""

import os
import subprocess
import sys
from contextlib import ExitStack, suppress

import numpy as np
import pandas as pd

from dectree.trees.build import build_tree
from dectree.trees.dataset import make_dataset
from dectree.trees.fit import fit_tree
from dectree.trees.grow import grow_here, make_rules
from dectree.trees.kernels.grow import grow
from dectree.trees.kernels.hashing import FEW_VALUES
from dectree.trees.kernels.jit import awaits_caching
from dectree.trees.kernels.state import NODE, Nodes
from dectree.trees.params import TreeParams
from dectree.trees.prune_error import prune_by_error
from dectree.trees.risk.fit import fit_risk_tree
from dectree.trees.risk.params import RiskParams
from dectree.trees.route import predict_proba
from dectree.trees.scores import attribute_scores
from dectree.trees.workspace import sample_of


def warm_up() -> None:
    """Compile every kernel, or load it from the disk cache, in the order that the dashboard needs them.

    numba compiles on one core, and `grow` is half of the work, so a second process puts that in the cache
    meanwhile. If it fails to, `grow` is compiled here.
    """
    rows = np.arange(FEW_VALUES + 1)
    y = rows % 2
    table = pd.DataFrame({"number": y, "row": rows, "back": -rows, "category": np.where(y, "yes", "no")})
    with ExitStack() as waiting:
        if awaits_caching(grow):
            with suppress(OSError):
                waiting.enter_context(_second_process())
        data = make_dataset(table, y, ("even", "odd"))
        predict_proba(fit_risk_tree(data, RiskParams(max_leaves=2)), table)
        leaf = Nodes(np.zeros(1, NODE), np.ones((1, 2)))  # something to prune without growing it
        build_tree(data, prune_by_error(data, TreeParams(), leaf, sample_of(data.weights)).nodes)
    attribute_scores(data)
    fit_tree(data.take(data.content_order), TreeParams())
    fit_tree(data, TreeParams("cart"))


def _second_process() -> subprocess.Popen[bytes]:
    """It imports from this process's path, and not from whatever folder the user is in."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def _compile_grow() -> None:
    """A table of categories takes the fewest other kernels to code."""
    data = make_dataset(pd.DataFrame({"category": pd.Categorical(["no", "yes"])}), [0, 1], ("no", "yes"))
    grow_here(data, make_rules(data, TreeParams()), sample_of(data.weights))


if __name__ == "__main__":
    _compile_grow()
