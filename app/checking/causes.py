"""Names the likely cause when printed text does not match."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from app.checking import numbers
from app.checking.compare import NUMBER, Comparison
from app.checking.numbers import Number
from app.text.messages import Message, gettext, ngettext, sentences
from app.text.wording import quote

# Causes are sought in this much text around the first difference, so that huge outputs stay cheap.
_LINES = 400
_CHARACTERS = 20_000

_NUMPY_SCALAR = re.compile(r"np\.(?:\w+\(|True_|False_)")
_OBJECT = re.compile(r"<(bound method|built-in method|function|generator|map|zip|filter|pandas\S*GroupBy)\b")
_NUMBER_OR_NAN = re.compile(NUMBER.pattern[:-1] + r"|\b(?:nan|NaN)\b)", re.ASCII)
_WORD = re.compile(r"[^\W\d]+")


def cause(comparison: Comparison) -> Message | None:
    """None when no known kind of slip fits."""
    sample = _Sample(comparison)
    return next(filter(None, (rule(sample) for rule in _RULES)), None)


def where(comparison: Comparison) -> Message:
    """What to say when no cause is known."""
    sample = _Sample(comparison)
    if sample.want is None or sample.got is None:
        return ngettext(
            "The task asks for %(count)s line, and your program prints %(got)s.",
            "The task asks for %(count)s lines, and your program prints %(got)s.",
            len(comparison.expected),
            got=len(comparison.printed),
        )
    if wrong := sample.wrong_numbers:
        return gettext(
            "Line %(line)s has %(got)s where %(expected)s is expected.",
            line=sample.line,
            got=quote(wrong[0][1].text),
            expected=quote(wrong[0][0].text),
        )
    return gettext(
        "Line %(line)s is %(got)s, where %(expected)s is expected.",
        line=sample.line,
        got=quote(sample.got),
        expected=quote(sample.want),
    )


class _Sample:
    def __init__(self, comparison: Comparison) -> None:
        first = comparison.first_difference
        assert first is not None
        self.comparison = comparison
        self.line = first + 1
        self.surplus = len(comparison.printed) - len(comparison.expected)
        self.expected = list(_window(comparison.expected, first, max(0, -self.surplus)))
        self.printed = list(_window(comparison.printed, first, max(0, self.surplus)))
        self.want = self.expected[0] if self.expected else None
        self.got = self.printed[0] if self.printed else None
        self.expected_text, self.printed_text = "\n".join(self.expected), "\n".join(self.printed)

        want, got = _NUMBER_OR_NAN.split(self.expected_text), _NUMBER_OR_NAN.split(self.printed_text)
        self.same_words = _squeezed("#".join(want[::2])) == _squeezed("#".join(got[::2]))
        self.number_pairs = [
            (Number(float(a), a), Number(float(b), b))
            for a, b in zip(want[1::2], got[1::2], strict=False)
            if len(want) == len(got)
        ]
        self.wrong_numbers = [(a, b) for a, b in self.number_pairs if not comparison.same_number(a.text, b.text)]
        self.same_numbers = len(want) == len(got) and not self.wrong_numbers

    def same_after(self, change: Callable[[str], str]) -> bool:
        return change(self.expected_text) == change(self.printed_text)


def _window(lines: list[str], start: int, surplus: int) -> Iterator[str]:
    room = _CHARACTERS
    for line in lines[start : start + _LINES + min(surplus, _LINES)]:
        if room <= 0:
            return
        yield line[:room]
        room -= len(line)


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _left_over(short: list[str], long: list[str]) -> list[int] | None:
    """The places in `long` that remain once `short` is found in it, in order."""
    rest, place = [], 0
    for index, line in enumerate(long):
        if place < len(short) and line == short[place]:
            place += 1
        else:
            rest.append(index)
    return rest if place == len(short) else None


def _nothing(sample: _Sample) -> Message | None:
    if sample.comparison.printed:
        return None
    return gettext("Your program printed nothing. A value shows only when you pass it to `print(...)`.")


def _wrong_kind_of_value(sample: _Sample) -> Message | None:
    def only_theirs(text: str) -> bool:
        return text in sample.printed_text and text not in sample.expected_text

    if _NUMPY_SCALAR.search(sample.printed_text) and not _NUMPY_SCALAR.search(sample.expected_text):
        return gettext(
            "NumPy's numbers print as `np.float64(...)` or `np.int64(...)` inside a list, tuple or dict. Make "
            "them plain first, with `.tolist()`, `float(...)` or `int(...)`."
        )
    if (found := _OBJECT.search(sample.printed_text)) and only_theirs(found[0]):
        if "GroupBy" in found[1] and "method" not in found[1]:
            return gettext("You printed the groups themselves. Summarise them first, for instance with `.mean()`.")
        if found[1].endswith(("method", "function")):
            return gettext("You printed a function instead of calling it. Add `()` after its name.")
        return gettext("You printed a %(type)s object. Wrap it in `list(...)` to see its items.", type=found[1])
    if only_theirs("dtype: ") or only_theirs("Index(["):
        return gettext("You printed a pandas object with its labels and dtype. Use `.tolist()` for the plain values.")
    if only_theirs("array(["):
        return gettext("An array inside a list or tuple prints as `array(...)`. Convert it with `.tolist()`.")
    if re.search(r"\{\w[^{}\n]{0,80}\}", sample.got or "") and "{" not in sample.expected_text:
        return gettext("The braces were printed as they are. Put an `f` before the opening quote to fill them in.")
    if only_theirs("Ellipsis"):
        return gettext("Your code still has a `...` in it. Replace the dots with your answer.")
    if "None" in sample.printed and "None" not in sample.expected:
        return gettext(
            "You printed `None`: the value of a function that has no `return`, or of a method such as `.sort()`."
        )
    return None


def _spacing(sample: _Sample) -> Message | None:
    if not sample.same_after(_squeezed) or sample.want is None or sample.got is None:
        return None
    if not sample.want:
        return gettext("Line %(line)s should be empty. The rest is right.", line=sample.line)
    if not sample.got:
        return gettext("Line %(line)s is empty, and should not be. The rest is right.", line=sample.line)
    if _squeezed(sample.want) != _squeezed(sample.got):
        return gettext(
            "The text is right, but line %(line)s ends in another place. Each `print` ends one line.", line=sample.line
        )
    want, got = (len(line) - len(line.lstrip(" ")) for line in (sample.want, sample.got))
    if want != got:
        return ngettext(
            "Line %(line)s starts with %(count)s space, where it should start with %(expected)s.",
            "Line %(line)s starts with %(count)s spaces, where it should start with %(expected)s.",
            got,
            line=sample.line,
            expected=want,
        )
    return gettext(
        "Only the spacing on line %(line)s differs. `print(a, b)` puts one space between its items.", line=sample.line
    )


def _letter_case(sample: _Sample) -> Message | None:
    return (
        gettext("Only capital letters differ, first on line %(line)s.", line=sample.line)
        if sample.same_after(str.casefold)
        else None
    )


def _line_order(sample: _Sample) -> Message | None:
    if Counter(sample.expected) != Counter(sample.printed) or sample.expected == sample.printed:
        return None
    if sample.expected == sample.printed[::-1]:
        return gettext("The lines are right, but in reverse order.")
    return gettext("The lines are right, but in another order.")


def _extra_lines(sample: _Sample) -> Message | None:
    if sample.surplus <= 0 or not _left_over(sample.expected, sample.printed):
        return None
    extra = ngettext(
        "Line %(line)s (%(text)s) is not asked for.",
        "Your program prints %(count)s lines, from line %(line)s on, that are not asked for.",
        sample.surplus,
        line=sample.line,
        text=quote(sample.got or " "),
    )
    return sentences(extra, gettext("Is a `print` left over, inside a loop, or in a loop that runs too long?"))


def _missing_lines(sample: _Sample) -> Message | None:
    if sample.surplus >= 0 or not _left_over(sample.printed, sample.expected):
        return None
    return ngettext(
        "What you print is right, but line %(line)s (%(text)s) is missing. "
        "If a loop prints it, remember that a `range` stops before its end.",
        "What you print is right, but %(count)s lines are missing. "
        "The first is %(text)s: check the loop or the `if` that should print it.",
        -sample.surplus,
        line=sample.line,
        text=quote(sample.want or " "),
    )


def _brackets_and_commas(sample: _Sample) -> Message | None:
    def without(characters: str) -> Callable[[str], str]:
        return lambda text: " ".join(re.sub(f"[{characters}]", " ", text).split()).replace("[ ", "[").replace(" ]", "]")

    def shape(text: str) -> str:
        return without(",")(NUMBER.sub(lambda number: repr(float(number[0])), text))

    commas = sample.expected_text.count(",") - sample.printed_text.count(",")
    if "[" in (sample.got or "") and "[" in (sample.want or "") and commas and sample.same_after(shape):
        if commas > 0:
            return gettext("You printed an array, which has no commas, where a list is expected. Use `.tolist()`.")
        return gettext("You printed a list where an array, which has no commas, is expected. Use `np.array(...)`.")
    if sample.same_after(lambda text: _squeezed(without("'\"")(text))):
        return gettext(
            "Only the quotation marks on line %(line)s differ. Text shows its quotes inside a list or tuple.",
            line=sample.line,
        )
    if sample.same_after(without(r"][(){},'")):
        return gettext(
            "The values on line %(line)s are right, but the brackets or commas around them differ. A list "
            "prints in `[ ]`, a tuple in `( )`, and `print(a, b)` adds neither.",
            line=sample.line,
        )
    return None


def _numbers(sample: _Sample) -> Message | None:
    if not sample.wrong_numbers:
        return None
    # Labels are recognised within one line; whatever else is printed would hide them.
    count = len(_NUMBER_OR_NAN.findall(sample.want or ""))
    line = sample.number_pairs[:count]
    wrong_in_line = [pair for pair in line if pair in sample.wrong_numbers[:count]]
    found = numbers.cause(sample.number_pairs, sample.wrong_numbers)
    if "[" in (sample.want or "") and len(wrong_in_line) > 1:
        return numbers.cause(line, wrong_in_line) or found
    return found


def _wording(sample: _Sample) -> Message | None:
    if not sample.same_numbers or sample.want is None or sample.got is None or sample.same_words:
        return None
    if _WORD.findall(sample.expected_text) == _WORD.findall(sample.printed_text):
        return gettext(
            "Only the punctuation on line %(line)s differs. Compare it with the task, sign by sign.", line=sample.line
        )
    if sample.number_pairs:
        return gettext(
            "The numbers are right, but the words on line %(line)s differ. Copy them from the task.", line=sample.line
        )
    return None


_RULES = (
    _nothing,
    _spacing,
    _letter_case,
    _line_order,
    _wrong_kind_of_value,
    _extra_lines,
    _missing_lines,
    _brackets_and_commas,
    _numbers,
    _wording,
)
