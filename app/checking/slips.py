"""Slips that show in the code itself. They are looked for only once a result is known to be wrong.

Nothing here looks at the solution, so nothing here can give it away.
"""

import ast
from collections.abc import Callable

from app.checking.syntax import Lines
from app.text.messages import Message, gettext
from app.text.wording import quote

_RETURN_A_COPY = frozenset(
    """
    abs astype clip drop dropna fillna fit_transform lower mean predict rename replace reset_index reshape round
    set_index sort_index sort_values sorted strip sum tolist transform upper
    """.split()  # noqa: SIM905
)
_LEARNING = {"fit": 0, "fit_transform": 0, "cross_val_score": 1, "cross_validate": 1}  # and which argument is the data
_RANDOM = ("KMeans", "train_test_split", "RandomForestClassifier", "RandomForestRegressor", "DecisionTreeClassifier")


def likely_slip(lines: Lines, *, only_sure: bool) -> Message | None:
    """`only_sure` leaves out what is often right, and is worth saying only if nothing better is known."""
    rules = _SURE if only_sure else (*_SURE, *_POSSIBLE)
    return next((found for rule in rules for node in lines.nodes if (found := rule(node, lines))), None)


def _called(node: ast.AST) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "attr", getattr(function, "id", "")))


def _option(node: ast.AST, name: str) -> ast.expr | None:
    return next((keyword.value for keyword in getattr(node, "keywords", ()) if keyword.arg in (name, None)), None)


def _is(node: ast.AST | None, value: object) -> bool:
    return isinstance(node, ast.Constant) and node.value == value


def _never_called(node: ast.AST, lines: Lines) -> Message | None:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Attribute):
        return gettext(
            "Line %(line)s only names %(name)s, which does nothing. Call it with `()`.",
            line=node.lineno,
            name=quote(node.value.attr),
        )
    return None


def _result_dropped(node: ast.AST, lines: Lines) -> Message | None:
    if isinstance(node, ast.Expr) and _called(node.value) in _RETURN_A_COPY and not _option(node.value, "inplace"):
        return gettext(
            "On line %(line)s, %(name)s changes nothing. Assign what it returns.",
            line=node.lineno,
            name=quote(_called(node.value)),
        )
    return None


def _caret(node: ast.AST, lines: Lines) -> Message | None:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitXor) and isinstance(node.right, ast.Constant):
        return gettext("On line %(line)s, `^` is not a power in Python. Write `**`.", line=node.lineno)
    return None


def _length_of_mask(node: ast.AST, lines: Lines) -> Message | None:
    if isinstance(node, ast.Call) and _called(node) == "len" and node.args and _is_mask(lines.value_of(node.args[0])):
        return gettext(
            "On line %(line)s, `len` of a mask counts True and False alike. Its `.sum()` counts the True ones.",
            line=node.lineno,
        )
    return None


def _is_mask(node: ast.AST) -> bool:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd | ast.BitOr):
        node = node.right
    return isinstance(node, ast.Compare) or _called(node) in ("isna", "isnan", "notna")


def _position_for_value(node: ast.AST, lines: Lines) -> Message | None:
    """A position that is printed or named as the best of something, and never used to look anything up."""
    parts = node.args if isinstance(node, ast.Call) and _called(node) == "print" else []
    if isinstance(node, ast.Assign) and "best" in getattr(node.targets[0], "id", ""):
        parts = [node.value]
    for part in map(lines.value_of, parts):
        inner = part.args[0] if isinstance(part, ast.Call) and _called(part) == "int" and part.args else part
        if _called(inner) in ("argmax", "argmin", "index") and not _option(inner, "axis"):
            return gettext(
                "On line %(line)s, %(name)s gives a position. Do you want the item there?",
                line=inner.lineno,
                name=quote(_called(inner)),
            )
    return None


def _equal_to_missing(node: ast.AST, lines: Lines) -> Message | None:
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.NotEq):
        other = node.comparators[0]
        if getattr(other, "attr", None) in ("nan", "NA") or any(_is(other, text) for text in ("NA", "NaN", "nan")):
            return gettext(
                "On line %(line)s, a missing value is not equal to anything. Find them with `.isna()`.",
                line=node.lineno,
            )
    return None


def _score_as_error(node: ast.AST, lines: Lines) -> Message | None:
    if (
        isinstance(node, ast.Assign)
        and _called(node.value) == "score"
        and getattr(node.targets[0], "id", "") in ("mae", "mse", "rmse", "error")
    ):
        return gettext(
            "On line %(line)s, `score` is not an error: it is R², or the accuracy of a classifier.", line=node.lineno
        )
    return None


def _unseeded(node: ast.AST, lines: Lines) -> Message | None:
    if isinstance(node, ast.Call) and _called(node) in _RANDOM and not _option(node, "random_state"):
        return gettext(
            "On line %(line)s, %(name)s has no `random_state`, so its result can vary.",
            line=node.lineno,
            name=quote(_called(node)),
        )
    return None


def _fit_on_test_rows(node: ast.AST, lines: Lines) -> Message | None:
    if isinstance(node, ast.Call) and _called(node) in _LEARNING and node.args[_LEARNING[_called(node)] :]:
        name = getattr(node.args[_LEARNING[_called(node)]], "id", "")
        if "test" in name or f"{name}_train" in lines.names:
            return gettext(
                "Line %(line)s learns from %(name)s, test rows and all. Use the training rows only.",
                line=node.lineno,
                name=quote(name),
            )
    return None


def _rows_torn_apart(node: ast.AST, lines: Lines) -> Message | None:
    if isinstance(node, ast.Call) and _called(node) == "sort" and _is(_option(node, "axis"), 0):
        return gettext(
            "On line %(line)s, `sort` sorts each column alone, tearing the rows apart. Try `argsort`.", line=node.lineno
        )
    return None


def _one_round_short(node: ast.AST, lines: Lines) -> Message | None:
    if (
        isinstance(node, ast.Call)
        and _called(node) == "range"
        and len(node.args) == 2
        and _is(node.args[0], 1)
        and isinstance(node.args[1], ast.Name)
    ):
        name = node.args[1].id
        return gettext(
            "On line %(line)s, `range(1, %(name)s)` stops before `%(name)s`. Is that one round too few?",
            line=node.lineno,
            name=name,
        )
    return None


def _return_in_loop(node: ast.AST, lines: Lines) -> Message | None:
    if isinstance(node, ast.For | ast.While) and isinstance(last := node.body[-1], ast.Return):
        return gettext(
            "The `return` on line %(line)s is inside the loop, so the loop ends in its first round.", line=last.lineno
        )
    return None


Rule = Callable[[ast.AST, Lines], Message | None]

_SURE: tuple[Rule, ...] = (_never_called, _result_dropped, _return_in_loop, _score_as_error)
_POSSIBLE: tuple[Rule, ...] = (
    _caret,
    _length_of_mask,
    _equal_to_missing,
    _fit_on_test_rows,
    _rows_torn_apart,
    _one_round_short,
    _unseeded,
    _position_for_value,
)
