"""Compares what a program, or one inspected call, printed with what it should."""

import ast
import functools
import math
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


def by_author(source: str, result: RunResult, match: Match, call: int | None = None) -> str:
    """The text that an author's program sets as the standard."""
    if match.prompts:
        return result.text(*_WITH_PROMPTS, call=call)
    text = result.text(*PRINTED, call=call)
    bare = result.text(*_WITHOUT_PROMPTS, call=call)
    return bare if bare != text and _asks_with_print(source) else text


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
    padded = [place for place in range(0, min(len(want), len(got)), 2) if want[place].split() == got[place].split()]
    for place in (*noisy, *rewritten, *padded):
        got[place] = want[place]
    return "".join(got)
