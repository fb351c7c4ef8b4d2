"""Makes notebooks from the marks of otter 7.0 and nbgrader 0.9, in every spelling that those tools accept.

Each `SECRET` in a piece stands where the tool removes text from the students' copy, and each `SHOWN` where it does not.
"""

import itertools
import random
import re

import nbformat

WORD = re.compile(r"(?:secret|shown)\d+x")

_DECORATIONS = ["### {}", "# {}", "#{}", "# --- {} ---", "# === {} ===", "## {}: SECRET", '"""{}"""', "pass  # {}"]
_IN_TEXT = ["=== {} ===", "<!-- {} -->", "**{}**", "{}", "> {} SECRET", "_{}_"]
_IGNORED = [
    "print('SECRET')  # IGNORE",
    "# SECRET # IGNORE  ",
    "# BEGIN IGNORE\nprint('SECRET')\n# END IGNORE",
    "  #begin  ignore SECRET\n# end ignore\nprint('SECRET')\nprint('SECRET')  # END IGNORE",
    '""" # BEGIN PLUGIN\nplugin: p\nnote: SECRET\n"""; # END PLUGIN',
    "seed_value = 'SECRET'",
]
_SOLVED = [
    "a = 'SECRET' # SOLUTION",
    "a, b = 'SECRET', 1 #SOLUTION",
    "a = 'SECRET' # SOLUTION because SECRET",
    "(SECRET, b) = 1, 2 # SOLUTION",
    "# SOLUTION: SECRET",
    "print('SECRET') # SOLUTION NO PROMPT",
    "__import__('random').seed('SECRET') # SEED",
    "a = 'SECRET' # SEED",
    "# BEGIN SOLUTION\na = 'SECRET'\n# END SOLUTION",
    "# BEGIN SOLUTION NO PROMPT\n# end solution\na = 'SECRET'\nb = 'SECRET'  # END SOLUTION",
    '# BEGIN SOLUTION\n""" # BEGIN PROMPT\nSECRET\n""" # END PROMPT\n# END SOLUTION',
    '""" # BEGIN PROMPT\n# SHOWN\n"""; # END PROMPT',
    "a = 'SECRET' # BEGIN PROMPT\n# SHOWN\nb = 'SECRET' # END PROMPT",
]
_OTTER_TESTS = [
    "result != 'SHOWN'  # SECRET",
    "# SECRET\nresult != 'SHOWN'",
    "# HIDDEN\nresult != 'SECRET'",
    "## This one is hidden, SECRET\nresult != 'SECRET'",
    '""" # BEGIN TEST CONFIG\nhidden: true\nsuccess_message: SECRET\n""" # END TEST CONFIG\nresult != "SECRET"',
    '_ = """#begin test config\nhidden: 1\n"""#end test config\nresult != "SECRET"',
    '""" # BEGIN TEST CONFIG\nhidden: "false"\n""" # END TEST CONFIG\nresult != "SECRET"',
    '""" # BEGIN TEST CONFIG\nhidden: false\n""" # END TEST CONFIG\nresult != "SHOWN"',
]
_IGNORED_CELLS = ["# IGNORE\nSECRET", "## Ignore ##\nSECRET", "#ignore this, SECRET\nSECRET"]
_SETTINGS = "# ASSIGNMENT CONFIG\nseed:\n  variable: seed_value\n  autograder_value: 1\n  student_value: 2"


def otter_notebook(seed: int) -> nbformat.NotebookNode:
    chance = random.Random(seed)

    def mixed(*choices: str) -> str:
        return "\n".join(["# SHOWN", *chance.choices([*choices, "'SHOWN'"], k=chance.randint(1, 3))])

    def delimiter(words: str, config: str = "") -> tuple[str, str]:
        text = chance.choice([f"# {words}", f"# {words.lower()}", f"#  {words.replace(' ', '   ')}"]) + config
        around = "" if words in ("BEGIN TESTS", "END TESTS", "BEGIN SOLUTION", "END SOLUTION") else "SHOWN\n"
        return chance.choice([("raw", text), ("markdown", f"{around}```otter\n{text}\n```\n{around}")])

    cells = [("raw", _SETTINGS), ("code", mixed(*_IGNORED))]
    for number in range(2):
        cells += [
            (chance.choice(["code", "markdown", "raw"]), chance.choice(_IGNORED_CELLS)),
            delimiter("BEGIN QUESTION", f"\nname: q{number}"),
            ("markdown", "SHOWN\nSECRET # IGNORE\n# BEGIN IGNORE\nSECRET\n# END IGNORE"),
            delimiter("BEGIN SOLUTION"),
            ("code", mixed(*_SOLVED, *_IGNORED) + "\nresult = 'SECRET' # SOLUTION"),
            chance.choice([("markdown", "SECRET"), ("code", mixed(*_SOLVED, *_IGNORED))]),
            delimiter("END SOLUTION"),
            delimiter("BEGIN TESTS"),
            *(("code", test) for test in chance.sample(_OTTER_TESTS, 2)),
            delimiter("END TESTS"),
            delimiter("END QUESTION"),
        ]
    return _notebook([(kind, source, {}) for kind, source in cells])


def nbgrader_notebook(seed: int) -> nbformat.NotebookNode:
    chance = random.Random(seed)

    def region(words: str, body: str, styles: list[str] = _DECORATIONS) -> str:
        first, last = (chance.choice(styles).format(f"{edge} {words}") for edge in ("BEGIN", "END"))
        near_miss = chance.choice(["", f"# end {words.lower()}\n"])
        return f"{first}\n{near_miss}{body}\n{last}"

    def scheme() -> str:
        return chance.choice(["", region("MARK SCHEME", "# SECRET")])

    answer, test, task = {"solution": True}, {"grade": True, "points": 1}, {"task": True, "points": 1}
    cells = []
    for _ in range(2):
        solved = region("SOLUTION", "result = 'SECRET'")
        hidden = region("HIDDEN TESTS", "assert result != 'SECRET'")
        whole = ["# SECRET", "'SECRET'\nresult = 'SECRET' # SOLUTION", "'SECRET'\n# begin solution\nresult = 1"]
        written = region(chance.choice(["MARK SCHEME", "HIDDEN TESTS"]), "SECRET", _IN_TEXT)
        text = chance.choice(["markdown", "raw"])
        cells += [
            ("markdown", "SHOWN", {}),
            ("code", chance.choice([f"'SHOWN'\n{solved}\n{scheme()}\n# SHOWN", chance.choice(whole)]), answer),
            ("code", f"assert result != 'SHOWN'\n{hidden}\n{scheme()}", test),
            chance.choice(
                [
                    ("code", f"print('SHOWN')\n{scheme()}", task),
                    (text, f"SHOWN\n{written}\nSHOWN", task),
                    (text, f"SECRET\n{written}", answer),
                    (text, f"SHOWN\n{region('SOLUTION', 'SECRET', _IN_TEXT)}\n{written}", answer),
                ]
            ),
        ]
    return _notebook(cells)


def _notebook(cells: list[tuple[str, str, dict[str, object]]]) -> nbformat.NotebookNode:
    """Turns each `SECRET` and `SHOWN` into a word of its own."""
    numbers = itertools.count()
    made = nbformat.v4.new_notebook(
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    )
    for kind, source, roles in cells:
        source = re.sub("SECRET|SHOWN", lambda word: f"{word[0].lower()}{next(numbers)}x", source)
        make = getattr(nbformat.v4, f"new_{kind}_cell")
        made.cells.append(make(source, metadata={"nbgrader": roles} if roles else {}))
    return made
