"""What a template imports, and the warm-up that makes each library finish loading."""

import importlib
import warnings

from sandbox.inside import warm_ups

STANDARD = """
    abc array bisect cmath collections copy csv dataclasses datetime decimal enum fractions functools heapq io
    itertools json math numbers operator pathlib pprint random re statistics string sys textwrap time typing
""".split()  # noqa: SIM905

_SUBMODULES = {
    "numpy": "char fft linalg ma polynomial random rec strings typing",
    "pandas": "io.formats.csvs io.formats.format io.formats.string core.reshape.reshape",
    "scipy": "cluster.hierarchy linalg optimize sparse spatial stats",
    "sklearn": """
        cluster compose datasets decomposition dummy ensemble feature_extraction.text feature_selection impute
        inspection linear_model manifold metrics mixture model_selection naive_bayes neighbors pipeline
        preprocessing svm tree
    """,
    "matplotlib": "pyplot",
}


def load(packages: list[str]) -> None:
    for name in STANDARD:
        importlib.import_module(name)
    for package in packages:
        importlib.import_module(package)
        for submodule in _SUBMODULES.get(package, "").split():
            importlib.import_module(f"{package}.{submodule}")
    if "matplotlib" in packages:  # once the template is confined, our own modules may be out of reach
        importlib.import_module("sandbox.inside.plots.recorder")
    for _ in range(2):
        warm_up(packages)


def warm_up(packages: list[str]) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # or a warning shown once would never be shown to a learner
        for package in packages:
            if package in warm_ups.BY_PACKAGE:
                warm_ups.BY_PACKAGE[package]()
