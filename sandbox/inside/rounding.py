"""Makes floating-point arithmetic round upwards or downwards, which shows what in a result is only rounding error."""

import cmath
import ctypes
import math
import platform
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

import numpy as np

from sandbox.protocol import Rounding

_NEAREST = 0
# The values of FE_UPWARD and FE_DOWNWARD in <fenv.h>.
_MODES: dict[str, dict[Rounding, int]] = {
    "x86_64": {"up": 0x800, "down": 0x400},
    "aarch64": {"up": 0x400000, "down": 0x800000},
}
_set_mode = ctypes.CDLL(None).fesetround
_modes_here = _MODES.get(platform.machine(), {})


def shift_pi(direction: Rounding) -> None:
    """Moves pi by one step in this direction.

    Pi is stored already rounded, and that error is all there is to `sin(pi)` or `cos(radians(90))`.
    """
    pi = math.nextafter(math.pi, math.inf if direction == "up" else 0)
    factor = pi / math.pi
    for module, name in ((math, "radians"), (np, "radians"), (np, "deg2rad")):
        vars(module)[name] = _scaled(getattr(module, name), factor)
    for module in (math, cmath, np):
        vars(module)["pi"] = pi
    for module in (math, cmath):
        vars(module)["tau"] = 2 * pi


def _scaled(function: Callable[..., Any], factor: float) -> Callable[..., Any]:
    return lambda *arguments, **options: function(*arguments, **options) * factor


def set_direction(direction: Rounding) -> None:
    mode = _modes_here.get(direction, _NEAREST)

    # NumPy's `round` follows the mode too, and would change the data by far more than a rounding error.
    def exempt_round(frame: FrameType, event: str, function: object) -> None:
        if event.startswith("c_") and getattr(function, "__name__", "") in ("round", "__round__"):
            _set_mode(_NEAREST if event == "c_call" else mode)

    sys.setprofile(exempt_round)
    _set_mode(mode)


def restore() -> None:
    sys.setprofile(None)
    _set_mode(_NEAREST)
