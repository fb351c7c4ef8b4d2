"""seaborn draws confidence intervals from random resamples. This makes them repeat, and marks its error bars."""

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

import numpy as np
from matplotlib.axes import Axes

ERROR_BAR = "seaborn's error bar"
"""The `gid` that marks a line as one of seaborn's error bars."""


def prepare_seaborn() -> None:
    """Patches seaborn now if it is loaded, or else as soon as the program imports it."""
    if "seaborn" in sys.modules:
        _prepare()
    else:
        finders: list[Any] = sys.meta_path
        finders.insert(finders.index(PathFinder), _OnImport())


class _OnImport:
    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        spec: Any = PathFinder.find_spec(name, path) if name == "seaborn" else None
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_prepare(module: ModuleType) -> None:
                execute(module)
                _prepare()

            spec.loader.exec_module = execute_and_prepare
        return spec if isinstance(spec, ModuleSpec) else None


def _prepare() -> None:
    """Patches seaborn's private functions. A version of seaborn that lacks one is left as it is."""
    for name in ("seaborn.algorithms", "seaborn._statistics"):
        module: Any = sys.modules.get(name)
        if hasattr(module, "bootstrap"):
            module.bootstrap = _repeatable(module.bootstrap)
    plotter: Any = getattr(sys.modules.get("seaborn.categorical"), "_CategoricalPlotter", None)
    if hasattr(plotter, "plot_errorbars"):
        plotter.plot_errorbars = _marking(plotter.plot_errorbars)


def _repeatable(bootstrap: Callable[..., Any]) -> Callable[..., Any]:
    """Wraps `bootstrap` so that the same rows get the same resamples, whatever their order and the seed."""

    def resample(*columns: Any, **options: Any) -> Any:
        arrays = list(map(np.asarray, columns))
        order = np.lexsort(np.column_stack(arrays).T)
        if options.get("units") is not None:
            options["units"] = np.asarray(options["units"])[order]
        return bootstrap(*(array[order] for array in arrays), **options | {"seed": 0})

    return resample


def _marking(plot_errorbars: Callable[..., None]) -> Callable[..., None]:
    def plot(plotter: object, axes: Axes, *args: Any, **kwargs: Any) -> None:
        before = len(axes.lines)
        plot_errorbars(plotter, axes, *args, **kwargs)
        for line in axes.lines[before:]:
            line.set_gid(ERROR_BAR)

    return plot
