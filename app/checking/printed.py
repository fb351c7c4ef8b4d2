"""Compares what a program, or one inspected call, printed with what it should."""

import ast
import functools
import math
import re
from itertools import pairwise

from app.checking import causes
from app.checking.compare import NUMBER, Comparison, shared_start
from app.checking.diff import diff
from app.checking.keys import Match
from app.checking.noise import LARGEST_NOISE, Noise
from app.checking.spec import parse
from app.checking.verdict import Failure, Finding
from sandbox.protocol import PRINTED, RunResult

_WITHOUT_PROMPTS = ("text", "plain")
_WITH_PROMPTS = (*PRINTED, "prompt")
_LONGEST_WITH_NOISE = 100_000
_ONE_SPACE_IN_WORDS = re.compile(r"(?<=\w) (?=\w)")


def by_author(source: str, result: RunResult, match: Match, call: int | None = None) -> str:
    """The text that an author's program sets as the standard."""
    if match.prompts:
        return result.text(*_WITH_PROMPTS, call=call)
    text = result.text(*PRINTED, call=call)
    bare = result.text(*_WITHOUT_PROMPTS, call=call)
    open_lines = [piece.text for piece in result.console if piece.kind == "unfinished" and piece.call == call]
    all_ask = all(line.rstrip().endswith(("?", ":", ">")) for line in open_lines)
    return bare if bare != text and (all_ask or _asks_with_print(source)) else text


def difference(
    expected: str, result: RunResult, match: Match, noise: Noise | None = None, call: int | None = None
) -> Finding | None:
    """A line that is left open before `input()` may be its prompt or a result, and is taken as whichever fits."""
    readings = (_WITH_PROMPTS,) if match.prompts else (_WITHOUT_PROMPTS, PRINTED, _WITH_PROMPTS)
    texts = dict.fromkeys(result.text(*kinds, call=call) for kinds in readings)
    if expected in texts:
        return None
    comparisons = []
    for text in sorted(texts, key=lambda text: -shared_start(expected, text)):
        comparison = Comparison(expected, text, match)
        if comparison.first_difference is not None and noise and (quiet := _without_noise(expected, text, noise)):
            comparison = Comparison(expected, quiet, match)
        if comparison.first_difference is None:
            return None
        comparisons.append(comparison)
    cause = causes.cause(comparisons[0])
    return Finding(Failure.OUTPUT, cause or causes.where(comparisons[0]), cause is not None, diff(comparisons[0]))


@functools.lru_cache(maxsize=256)
def _asks_with_print(source: str) -> bool:
    """Whether it prints words of its own in the statement before an `input()`, and not results in a loop."""
    tree = parse(source)
    blocks = (block for node in ast.walk(tree or ast.Pass()) for _, block in ast.iter_fields(node))
    for block in (block for block in blocks if isinstance(block, list)):
        statements = [each for each in block if isinstance(each, ast.stmt) and "flush" not in _called(each)]
        for first, second in pairwise(statements):
            texts = (node.value for node in ast.walk(first) if isinstance(node, ast.Constant))
            has_words = any(isinstance(text, str) and text.strip() for text in texts)
            if isinstance(first, ast.Expr) and has_words and "input" in _called(second) - _called(first):
                return True
    return False


def _called(statement: ast.stmt) -> set[str]:
    functions = (node.func for node in ast.walk(statement) if isinstance(node, ast.Call))
    return {getattr(function, "id", getattr(function, "attr", "")) for function in functions}


def _without_noise(expected: str, printed: str, noise: Noise) -> str | None:
    """`printed` with the solution's noise about zero in place of its own. None if it has none that differs."""
    if max(len(expected), len(printed)) > _LONGEST_WITH_NOISE or not ("e-" in expected or "e-" in printed):
        return None
    want, got = NUMBER.split(expected), NUMBER.split(printed)
    pairs = [(place, float(want[place]), float(got[place])) for place in range(1, min(len(want), len(got)), 2)]
    noisy = [place for place, a, b in pairs if a != b and abs(b) < LARGEST_NOISE and noise.hides_zero(a, b)]
    if not noisy:
        return None
    # One tiny number makes NumPy and pandas write all its neighbours with exponents, and pad them otherwise.
    rewritten = [
        place
        for place, a, b in pairs
        if ("e" in want[place]) != ("e" in got[place])
        and math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-6 * bool(a and b))
    ]
    padded = [place for place in range(0, min(len(want), len(got)), 2) if _words(want[place]) == _words(got[place])]
    # The sign between the parts of a complex number belongs to the second.
    signs = [place - 1 for place in noisy if {want[place - 1].strip(), got[place - 1].strip()} == {"+", ""}]
    for place in (*noisy, *rewritten, *padded, *signs):
        got[place] = want[place]
    return "".join(got)


def _words(text: str) -> list[str]:
    """Without padding. One space between two words is not padding, as a table's columns lie further apart."""
    return _ONE_SPACE_IN_WORDS.sub("\0", text).split()
