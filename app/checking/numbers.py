"""Recognises how one list of numbers went wrong against another. Serves printed text and inspected values."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from app.checking.wording import quote


@dataclass(frozen=True)
class Number:
    value: float
    text: str
    """As it was printed, or as `repr` gives it."""

    @property
    def decimals(self) -> int:
        mantissa, _, exponent = self.text.lower().partition("e")
        return max(0, len(mantissa.partition(".")[2]) - int(exponent[:4].rstrip("+-") or 0))

    @property
    def slack(self) -> float:
        """How far the true value may be, if this one was rounded."""
        return 0.5 * 10.0 ** -min(self.decimals, 300) * 1.000001 + 1e-9 * abs(self.value)

    @property
    def whole(self) -> bool:
        return self.text.lstrip("-").isdigit()


Pairs = Sequence[tuple[Number, Number]]
"""Expected, then the learner's."""


def cause(pairs: Pairs, wrong: Pairs) -> str | None:
    """`wrong` holds those of `pairs` that differ."""
    if any(math.isnan(got.value) for _, got in wrong):
        return "Some results are `nan`: look for missing values, a mean of nothing or a division by zero."
    if not all(math.isfinite(number.value) and abs(number.value) < 1e100 for pair in pairs for number in pair):
        return None
    return _form(wrong) or _arrangement(pairs, wrong) or _arithmetic(wrong)


def _form(wrong: Pairs) -> str | None:
    want, got = wrong[0]
    said = f"You have {quote(got.text)} where {quote(want.text)} is expected"
    places = max(number.decimals for number, _ in wrong)
    if all(a.value == b.value for a, b in wrong):
        if got.whole and not want.whole and want.decimals <= 1:
            return f"{said}: the value is right, but it is an integer. Use `float(...)` to print it with its point."
        if want.whole and not got.whole:
            return f"{said}: the value is right, but it is a float. Use `int(...)`, or `//` to divide."
        return f'{said}: the value is right. Print it with {_places(places)}, as in `f"{{x:.{places}f}}"`.'
    if all(b.decimals > a.decimals and abs(a.value - b.value) <= a.slack for a, b in wrong):
        how = "round(x)" if want.whole else f"round(x, {places})"
        return f"{said}: round it to {'a whole number' if want.whole else _places(places)}, as in `{how}`."
    if all(b.value and b.decimals < a.decimals and abs(a.value - b.value) <= b.slack for a, b in wrong):
        kept = "Do not round it" if places > 8 else f"Keep {_places(places)}"
        return f"{said}: it has lost digits. {kept}."
    if all(b.value.is_integer() and 1e-3 < abs(a.value - b.value) < 1 for a, b in wrong):
        return f"{said}: the fraction was cut off. `//`, `int(...)` and arrays of integers all do that."
    return None


def _arrangement(pairs: Pairs, wrong: Pairs) -> str | None:
    expected, theirs = ([pair[side].value for pair in wrong] for side in (0, 1))
    if len(pairs) >= 4 and all(a.whole and b.whole for a, b in pairs):
        renaming = {(a.value, b.value) for a, b in pairs}
        left, right = ({pair[side] for pair in renaming} for side in (0, 1))
        if left == right and len(renaming) == len(left) < len(pairs) and sorted(left)[-1] < len(left):
            return (
                "These are the same groups under other numbers. The numbering depends on the start, "
                "so check `random_state`, `n_init` and the other options against the task."
            )
    if sorted(expected) != sorted(theirs):
        return None
    if expected == theirs[::-1] and len(wrong) > 2:
        return "The numbers are right, but in reverse order."
    if expected == sorted(expected):
        return "The numbers are right, but in another order: they should go from smallest to largest."
    return "The numbers are right, but in another order. Check what you sort by, and that each row stays together."


def _arithmetic(wrong: Pairs) -> str | None:
    want, got = wrong[0]
    said = f"You have {quote(got.text)} where {quote(want.text)} is expected"
    if all(a.value == -b.value for a, b in wrong):
        return f"{said}: the sign is flipped. Check the order of a subtraction."
    for step, word in ((1, "high"), (-1, "low")):
        if all(a.whole and b.whole and b.value - a.value == step for a, b in wrong):
            return f"{said}, one too {word}. Counting starts at 0, and a `range` or slice stops before its end."
    # One small number is the square or a multiple of another too often by chance.
    if len(wrong) < 2 and len(want.text) < 3:
        return None
    if all(_is_square(a, b) for a, b in wrong):
        return f"{said}, which is its square root. Is a square root missing?"
    if all(_is_square(b, a) for a, b in wrong):
        return f"{said}, which is its square. Is there a square root too many, or a square missing?"
    for small, large, verdict in ((0, 1, "too large"), (1, 0, "too small")):
        base = max(wrong, key=lambda pair: abs(pair[small].value))
        factor = round(base[large].value / base[small].value) if abs(base[small].value) > 1e-100 else 0
        telling = factor <= 12 or factor in (100, 1000) or len({pair[small].value for pair in wrong}) > 1
        if factor >= 2 and telling and all(_is_multiple(pair[small], pair[large], factor) for pair in wrong):
            question = "Is one a share and the other a percentage?" if factor == 100 else "Check a sum against a mean."
            return f"{said}: it is {factor:,} times {verdict}. {question}"
    return None


def _is_square(root: Number, square: Number) -> bool:
    slack = 0 if root.whole and square.whole else square.slack + 2 * abs(root.value) * root.slack
    return root.value >= 0 and abs(root.value**2 - square.value) <= min(slack, 0.05 * square.value)


def _is_multiple(base: Number, multiple: Number, factor: int) -> bool:
    slack = 0 if base.whole and multiple.whole else multiple.slack + factor * base.slack
    return abs(base.value * factor - multiple.value) <= min(slack, 0.1 * abs(base.value))


def _places(count: int) -> str:
    return f"{count} decimal place{'' if count == 1 else 's'}"
