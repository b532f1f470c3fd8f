"""Have the kernels ready before they are needed."""

import numpy as np
import pandas as pd

from dectree.trees.dataset import make_dataset
from dectree.trees.fit import fit_tree
from dectree.trees.kernels.hashing import FEW_VALUES
from dectree.trees.params import TreeParams
from dectree.trees.risk.fit import fit_risk_tree
from dectree.trees.risk.params import RiskParams
from dectree.trees.route import predict_proba
from dectree.trees.scores import attribute_scores


def warm_up() -> None:
    """Compile every kernel, or load it from the disk cache, in the order that the dashboard needs them."""
    rows = np.arange(FEW_VALUES + 1)
    y = rows % 2
    table = pd.DataFrame({"number": y, "row": rows, "back": -rows, "category": np.where(y, "yes", "no")})
    data = make_dataset(table, y, ("even", "odd"))
    predict_proba(fit_risk_tree(data, RiskParams(max_leaves=2)), table)
    attribute_scores(data)
    fit_tree(data.take(data.content_order), TreeParams())
    fit_tree(data, TreeParams("cart"))
