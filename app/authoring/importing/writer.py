"""Writes a lesson as YAML that looks typed by a person.

PyYAML's own emitter cannot write comments, and gives up `|` blocks for any text with a tab or a trailing space.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import yaml

_ORDER = """
    id kind title points uses text task limits setup code given starter solution hidden note stdin after inspect plot
    match cases
""".split()  # noqa: SIM905
BLOCK_KEYS = frozenset({"text", "task", "setup", "code", "given", "starter", "solution", "after"})
_UNPRINTABLE = re.compile("[^\t\n -~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd\U00010000-\U0010ffff]")
_PLAIN = re.compile(r"(?![-?:,\[\]{}#&*!|>'\"%@`\s])(?!.*(: |\s#|\t)).*[^\s:]")
_RESOLVER = yaml.resolver.Resolver()


def lesson_text(head: Mapping[str, Any], steps: Sequence[tuple[Mapping[str, Any], str]]) -> str:
    """Returns the lesson file's text. Each step comes with a comment, which may be empty."""
    written = []
    for keys, comment in steps:
        ordered = dict(sorted(keys.items(), key=lambda pair: _ORDER.index(pair[0])))
        remarks = (f"    # {line}".rstrip() for line in _UNPRINTABLE.sub("?", comment).split("\n") if comment)
        written.append("\n".join([*_item(ordered, "  "), *remarks]))
    return "\n".join([*_mapping(head, ""), "steps:", "\n\n".join(written), ""])


def _mapping(keys: Mapping[str, Any], indent: str) -> Iterator[str]:
    for key, value in keys.items():
        if isinstance(value, Mapping):
            yield f"{indent}{key}:"
            yield from _mapping(value, indent + "  ")
        elif isinstance(value, list) and value:
            yield f"{indent}{key}:"
            for item in value:
                yield from _item(item, indent + "  ")
        else:
            yield f"{indent}{key}: {_scalar(value, indent + '  ', block=key in BLOCK_KEYS)}"


def _item(value: Any, indent: str) -> list[str]:
    if not isinstance(value, Mapping):
        return [f"{indent}- {_scalar(value, indent + '  ')}"]
    first, *rest = _mapping(value, indent + "  ")
    return [f"{indent}- {first.lstrip(' ')}", *rest]


def _scalar(value: object, indent: str, *, block: bool = False) -> str:
    if isinstance(value, float):
        return f"{value:g}"
    if not isinstance(value, str):
        return str(value).lower()
    printable = not _UNPRINTABLE.search(value)
    if printable and value.strip() and not value.endswith("\n\n") and (block or "\n" in value):
        header = "|" + "2" * (value.lstrip("\n")[0] in " \t") + "-" * (not value.endswith("\n"))
        return "\n".join([header, *(line and indent + line for line in value.removesuffix("\n").split("\n"))])
    if printable and "\n" not in value:
        # Rung keeps `no` and `1.10` as text, but an author's editor may not.
        tag = _RESOLVER.resolve(yaml.ScalarNode, value, (True, False))
        if _PLAIN.fullmatch(value) and tag == _RESOLVER.DEFAULT_SCALAR_TAG:
            return value
        if '"' in value or "\\" in value:
            return "'" + value.replace("'", "''") + "'"
    escaped = value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\t", "\\t")
    return '"' + _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", escaped) + '"'
