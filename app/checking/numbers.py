"""Recognises how one list of numbers went wrong against another. Serves printed text and inspected values."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from app.text.messages import Message, gettext, ngettext, sentences
from app.text.wording import quote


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


def cause(pairs: Pairs, wrong: Pairs) -> Message | None:
    """`wrong` holds those of `pairs` that differ."""
    if any(math.isnan(got.value) for _, got in wrong):
        return gettext("Some results are `nan`: look for missing values, a mean of nothing or a division by zero.")
    if not all(math.isfinite(number.value) and abs(number.value) < 1e100 for pair in pairs for number in pair):
        return None
    return _form(wrong) or _arrangement(pairs, wrong) or _arithmetic(wrong)


def _form(wrong: Pairs) -> Message | None:
    want, got = wrong[0]
    values = {"got": quote(got.text), "expected": quote(want.text)}
    places = max(number.decimals for number, _ in wrong)
    if all(a.value == b.value for a, b in wrong):
        if got.whole and not want.whole and want.decimals <= 1:
            return gettext(
                "You have %(got)s where %(expected)s is expected: the value is right, but it is an integer. "
                "Use `float(...)` to print it with its point.",
                **values,
            )
        if want.whole and not got.whole:
            return gettext(
                "You have %(got)s where %(expected)s is expected: the value is right, but it is a float. "
                "Use `int(...)`, or `//` to divide.",
                **values,
            )
        return ngettext(
            "You have %(got)s where %(expected)s is expected: the value is right. "
            'Print it with %(count)s decimal place, as in `f"{x:.%(count)sf}"`.',
            "You have %(got)s where %(expected)s is expected: the value is right. "
            'Print it with %(count)s decimal places, as in `f"{x:.%(count)sf}"`.',
            places,
            **values,
        )
    if all(b.decimals > a.decimals and abs(a.value - b.value) <= a.slack for a, b in wrong):
        if want.whole:
            return gettext(
                "You have %(got)s where %(expected)s is expected: round it to a whole number, as in `round(x)`.",
                **values,
            )
        return ngettext(
            "You have %(got)s where %(expected)s is expected: "
            "round it to %(count)s decimal place, as in `round(x, %(count)s)`.",
            "You have %(got)s where %(expected)s is expected: "
            "round it to %(count)s decimal places, as in `round(x, %(count)s)`.",
            places,
            **values,
        )
    if all(b.value and b.decimals < a.decimals and abs(a.value - b.value) <= b.slack for a, b in wrong):
        kept = (
            gettext("Do not round it.")
            if places > 8
            else ngettext("Keep %(count)s decimal place.", "Keep %(count)s decimal places.", places)
        )
        return sentences(
            gettext("You have %(got)s where %(expected)s is expected: it has lost digits.", **values), kept
        )
    if all(b.value.is_integer() and 1e-3 < abs(a.value - b.value) < 1 for a, b in wrong):
        return gettext(
            "You have %(got)s where %(expected)s is expected: the fraction was cut off. "
            "`//`, `int(...)` and arrays of integers all do that.",
            **values,
        )
    return None


def _arrangement(pairs: Pairs, wrong: Pairs) -> Message | None:
    expected, theirs = ([pair[side].value for pair in wrong] for side in (0, 1))
    if len(pairs) >= 4 and all(a.whole and b.whole for a, b in pairs):
        renaming = {(a.value, b.value) for a, b in pairs}
        left, right = ({pair[side] for pair in renaming} for side in (0, 1))
        if left == right and len(renaming) == len(left) < len(pairs) and sorted(left)[-1] < len(left):
            return gettext(
                "These are the same groups under other numbers. The numbering depends on the start, so check "
                "`random_state`, `n_init` and the other options against the task."
            )
    if sorted(expected) != sorted(theirs):
        return None
    if expected == theirs[::-1] and len(wrong) > 2:
        return gettext("The numbers are right, but in reverse order.")
    if expected == sorted(expected):
        return gettext("The numbers are right, but in another order: they should go from smallest to largest.")
    return gettext(
        "The numbers are right, but in another order. Check what you sort by, and that each row stays together."
    )


def _arithmetic(wrong: Pairs) -> Message | None:
    want, got = wrong[0]
    values = {"got": quote(got.text), "expected": quote(want.text)}
    if all(a.value == -b.value for a, b in wrong):
        return gettext(
            "You have %(got)s where %(expected)s is expected: the sign is flipped. Check the order of a subtraction.",
            **values,
        )
    for step, said in (
        (1, gettext("You have %(got)s where %(expected)s is expected, one too high.", **values)),
        (-1, gettext("You have %(got)s where %(expected)s is expected, one too low.", **values)),
    ):
        if all(a.whole and b.whole and b.value - a.value == step for a, b in wrong):
            return sentences(said, gettext("Counting starts at 0, and a `range` or slice stops before its end."))
    # One small number is the square or a multiple of another too often by chance.
    if len(wrong) < 2 and len(want.text) < 3:
        return None
    if all(_is_square(a, b) for a, b in wrong):
        return gettext(
            "You have %(got)s where %(expected)s is expected, which is its square root. Is a square root missing?",
            **values,
        )
    if all(_is_square(b, a) for a, b in wrong):
        return gettext(
            "You have %(got)s where %(expected)s is expected, which is its square. "
            "Is there a square root too many, or a square missing?",
            **values,
        )
    for small, large in ((0, 1), (1, 0)):
        base = max(wrong, key=lambda pair: abs(pair[small].value))
        factor = round(base[large].value / base[small].value) if abs(base[small].value) > 1e-100 else 0
        telling = factor <= 12 or factor in (100, 1000) or len({pair[small].value for pair in wrong}) > 1
        if factor >= 2 and telling and all(_is_multiple(pair[small], pair[large], factor) for pair in wrong):
            if large:
                said = gettext(
                    "You have %(got)s where %(expected)s is expected: it is %(factor)s times too large.",
                    factor=factor,
                    **values,
                )
            else:
                said = gettext(
                    "You have %(got)s where %(expected)s is expected: it is %(factor)s times too small.",
                    factor=factor,
                    **values,
                )
            return sentences(
                said,
                gettext("Is one a share and the other a percentage?")
                if factor == 100
                else gettext("Check a sum against a mean."),
            )
    return None


def _is_square(root: Number, square: Number) -> bool:
    slack = 0 if root.whole and square.whole else square.slack + 2 * abs(root.value) * root.slack
    return root.value >= 0 and abs(root.value**2 - square.value) <= min(slack, 0.05 * square.value)


def _is_multiple(base: Number, multiple: Number, factor: int) -> bool:
    slack = 0 if base.whole and multiple.whole else multiple.slack + factor * base.slack
    return abs(base.value * factor - multiple.value) <= min(slack, 0.1 * abs(base.value))
