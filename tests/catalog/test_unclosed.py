"""A quotation mark or bracket that is never closed is reported on the line where it opens."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.catalog import document
from app.catalog.problems import BadFileError

# Each has a § before a closing sign that can be left out, and that closes something on the value's first line.
CLOSED = [
    '"a: b§"',
    "'a: b§'",
    '"long\n      text§"',
    "[a, b§]",
    '["a", "b"§]',
    '["a", "b§"]',
    "[\n      a,\n      b\n    §]",
    "{a: 1, b: [2]§}",
    "{a: 1, b: [2§]}",
]
OTHERS = [
    "plain",
    "it's [1] or {2}",
    'say "hi"',
    "|\n      print('a', \"#b\", x[1])\n      re.match('\\d')",
    "a] b",
    "5'",
]
entries = st.lists(st.sampled_from(CLOSED + OTHERS), max_size=5)


def read(folder, text):
    path = folder / "unclosed.yaml"
    path.write_text(text)
    return document.read(path).data


def refusal(folder, text):
    with pytest.raises(BadFileError) as refused:
        read(folder, text)
    [problem] = refused.value.problems
    return problem


@given(above=entries, broken=st.sampled_from(CLOSED), below=entries, as_list=st.booleans())
def test_a_missing_closing_sign_is_reported_where_it_opened(tmp_path_factory, above, broken, below, as_list):
    def lesson(values):
        return "steps:\n  - keys:\n" + "".join(
            f"    - {value}\n" if as_list else f"    key{number}: {value}\n" for number, value in enumerate(values)
        )

    folder = tmp_path_factory.getbasetemp()
    assert read(folder, lesson([*above, broken, *below]).replace("§", ""))
    start, end = broken.split("§")
    problem = refusal(folder, lesson([*above, start + end[1:], *below]).replace("§", ""))
    assert problem.line == lesson(above).count("\n") + 1
    assert f"{({']': '[', '}': '{'}).get(end[0], end[0])} that opens on this line is never closed" in problem.message


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('a: [\n  "x",\n  "y,\n  "z"\n]', 3),
        ("a: [\n  {b: 1,\n  {b: 2}\n]", 2),
        ('{\n"a": "x,\n"b": "y"\n}', 2),
        ('a: "x\nb: "y\nc: z', 1),
        ('a: "x\n---\nb: "y"', 1),
    ],
)
def test_the_line_is_found_inside_brackets_too(tmp_path, text, line):
    assert refusal(tmp_path, text).line == line


@pytest.mark.parametrize("closed", ['a: "x\n  y: z"', "a: {\nb: 1\n}", 'a: "x\ny"', "a: [\n  b\n]"])
def test_what_is_closed_is_not_blamed_for_a_later_fault(tmp_path, closed):
    assert read(tmp_path, closed)
    assert refusal(tmp_path, f"{closed}\nc: d: e").line == closed.count("\n") + 2
