"""The names that the editor completes, read from the very libraries that runs use."""

import json

from app.checking.checker import Checker
from app.checking.oracle import Oracle
from app.web.services import Services
from sandbox.pinning import PinnedRunner
from sandbox.protocol import Caller, Job

_SURVEY = """
import inspect, json, sys
import matplotlib.pyplot as plt, numpy as np, pandas as pd, sklearn

def public(thing):
    names = getattr(thing, "__all__", None) if inspect.ismodule(thing) and thing is not plt else None
    return sorted(name for name in names or dir(thing) if not name.startswith("_"))

modules = ["math", "random", "numpy", "numpy.linalg", "numpy.random", "pandas", "matplotlib.pyplot", "sklearn"]
modules += [f"sklearn.{name}" for name in sklearn.__all__ if f"sklearn.{name}" in sys.modules]
fitted = "cluster_centers_ labels_ inertia_ n_iter_ coef_ intercept_ classes_ components_ mean_ scale_"
fitted += " explained_variance_ratio_ feature_importances_"
methods = "fit predict fit_predict transform fit_transform inverse_transform predict_proba score get_params"
print(json.dumps({
    "modules": {name: public(sys.modules[name]) for name in modules},
    "kinds": {
        "array": public(np.ndarray),
        "table": sorted({*public(pd.DataFrame), *public(pd.Series)}),
        "generator": public(np.random.Generator),
        "axes": public(plt.Axes),
        "model": methods.split() + fitted.split(),
        "plain": sorted({*public(list), *public(str), *public(dict)}),
    },
}))
"""


def members(services: Services, caller: Caller) -> dict[str, object]:
    runner = PinnedRunner(services.runner)
    checker = Checker(runner, Oracle(runner, services.authors_results), caller)
    result = runner.on_one_version(lambda: checker.authors_result(Job(_SURVEY)))
    survey: dict[str, object] = json.loads(result.printed)
    return survey
