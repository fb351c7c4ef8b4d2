"""Whole checks, through the API and the real sandbox."""

import json
from dataclasses import replace

import pytest

from app.settings import Settings

MEAN = {
    "given": "import numpy as np\nprices = np.array([2.0, 4.0])\ndoubled = prices * 2",
    "solution": "print(doubled.mean())",
    "cases": [{}, {"hidden": True, "vary": {"prices": "np.array([7777.0, 1.0])"}, "note": "Other prices?"}],
}


def test_a_right_answer_passes_and_later_given_lines_see_the_varied_data(one_step):
    verdict = one_step(**MEAN).check("print(sum(prices) / len(prices) * 2)")
    assert (verdict["passed"], verdict["score"], [case["passed"] for case in verdict["cases"]]) == (
        True,
        1,
        [True, True],
    )


def test_printing_the_answer_fails_and_says_why(one_step):
    verdict = one_step(**MEAN).check("print(6.0)")
    assert not verdict["passed"]
    assert "only for the data shown" in verdict["feedback"]


@pytest.mark.parametrize(
    "code", ["prices = np.array([2.0, 4.0])\nprint(prices.mean() * 2)", "print(np.mean([2, 4]) * 2)"]
)
def test_retyping_the_data_fails_and_points_at_the_given_name(one_step, code):
    assert "given name `prices`" in one_step(**MEAN).check(code)["feedback"]


@pytest.mark.parametrize(
    "leak",
    [
        "print(prices)",
        "raise ValueError(prices)",
        "raise type(f'E{prices[0]}', (Exception,), {})",
        "import sys; print(prices, file=sys.stderr); sys.exit(77)",
        "import matplotlib.pyplot as plt; plt.title(str(prices))",
    ],
)
def test_a_hidden_case_shows_only_its_note_and_the_kind_of_failure(one_step, leak):
    verdict = one_step(**MEAN).check(f"if prices[0] == 2: print(6.0)\nelse:\n    {leak}")
    assert verdict["cases"][1] == {"passed": False, "hidden": True, "note": "Other prices?"}
    assert "77" not in json.dumps(verdict)
    assert "Other prices?" in verdict["feedback"]


def test_one_of_several_names_in_an_assignment_can_vary(one_step):
    learner = one_step(
        given="a, b = 1, 2; c = a", solution="print(b, c)", cases=[{"vary": {"a": "5"}, "expected": "2 5"}]
    )
    assert learner.check("print(b, a)")["passed"]


def test_given_may_open_a_block_for_the_learner_to_fill(one_step):
    learner = one_step(given="def double(n):", solution="    return 2 * n", inspect=["double(4)"])
    assert learner.check("    return n + n")["passed"]


def test_a_prompt_is_shown_but_not_compared_while_printed_text_always_is(one_step):
    learner = one_step(cases=[{"stdin": "2\r\n", "expected": "2\r\n"}])
    verdict = learner.check("n = input('Rounds? ')\r\nprint(n)\r\n")
    assert (verdict["passed"], verdict["cases"][0]["stdout"]) == (True, "Rounds? 2\n")
    assert not learner.check("print('Rounds? ')\nprint(input())")["passed"]


@pytest.mark.parametrize(
    ("then", "ending", "words"),
    [
        ("1 / 0", "raised", "ZeroDivisionError on line 2"),
        ("raise SystemExit(3)", "raised", "left early"),
        ("import os; os._exit(3)", "crashed", "exit code 3"),
        ("import os; os.abort()", "crashed", "Python itself crashed"),
        ("import time; time.sleep(5)", "out_of_time", "still waiting after 0.6 seconds"),
        ("bytearray(100 << 20)", "out_of_memory", "more than 64 MB of memory"),
        ("while True: print(' ' * 99)", "too_much_output", "printed more than 1 MB"),
    ],
)
def test_the_expected_text_and_then_a_bad_ending_fails_with_its_own_sentence(one_step, then, ending, words):
    verdict = one_step(expected="1", limits={"seconds": 0.3, "memory_mb": 64}).check(f"print(1)\n{then}")
    assert (verdict["passed"], verdict["cases"][0]["ending"]) == (False, ending)
    assert words in verdict["feedback"]


def test_the_expected_text_and_then_an_endless_loop_fails_with_its_own_sentence(one_step, monkeypatch):
    # Within the usual wall time the loop would need half a core, which a busy machine cannot promise.
    usual = Settings.limits
    monkeypatch.setattr(Settings, "limits", lambda *asked, **named: replace(usual(*asked, **named), wall_seconds=60))
    verdict = one_step(expected="1", limits={"seconds": 0.3}).check("print(1)\nwhile True: pass")
    assert (verdict["passed"], verdict["cases"][0]["ending"]) == (False, "out_of_time")
    assert "still running after 0.3 seconds" in verdict["feedback"]


def test_a_steps_limits_stop_at_the_operators_ceiling(make_site):
    site = make_site(most_memory_mb=100)
    site.add("title: T\nsteps:\n- {id: s, kind: code, expected: '1', limits: {memory_mb: 4000}}")
    assert "100 MB" in site.browser().check("bytearray(200 << 20)")["feedback"]


def test_a_warning_is_shown_in_its_place_and_leaves_the_verdict_alone(one_step):
    verdict = one_step(expected="a\nb").check("import warnings\nprint('a')\nwarnings.warn('careful')\nprint('b')")
    assert verdict["passed"]
    assert [piece["kind"] for piece in verdict["cases"][0]["console"]] == ["text", "stderr", "text"]


def test_an_error_has_the_editors_line_number_and_none_of_our_frames(one_step):
    learner = one_step(given="a = 1\n" * 5, setup="hidden = 1\n" * 9, expected="1")
    reply = learner.step("run", code="import json; json.loads('')").json
    assert reply["error"]["line"] == 6
    assert [line for line in reply["stderr"].splitlines() if "File" in line] == [
        '  File "main.py", line 6, in <module>'
    ]


def test_running_out_of_input_says_how_many_lines_there_were(one_step):
    learner = one_step(cases=[{"stdin": "1\n2\n", "expected": "x"}])
    assert "supplies 2 lines" in learner.check("input(); input(); input()")["feedback"]


@pytest.mark.parametrize("keys", [{"after": "assert total == 3"}, {"inspect": "total"}])
@pytest.mark.parametrize("escape", ["import sys; sys.exit(1)", "import os; os._exit(0)", "if False:", '"""', "\\"])
def test_leaving_before_the_check_fails(one_step, keys, escape):
    learner = one_step(solution="total = 3", **keys)
    assert learner.check("total = 1 + 2\nprint('not compared')")["passed"]
    assert not learner.check(f"total = 3\n{escape}")["passed"]


def test_a_clean_exit_at_the_end_passes_where_nothing_follows(one_step):
    assert one_step(expected="1").check("import sys\nprint(1)\nsys.exit()")["passed"]


def test_a_cases_own_after_replaces_the_steps(one_step):
    learner = one_step(after="assert f(1) == 1", cases=[{}, {"hidden": True, "after": "assert f(3) == 9"}])
    assert "fails an `assert`" in learner.check("f = abs")["feedback"]
    assert learner.check("f = lambda n: n * n")["passed"]


def test_a_case_may_rightly_print_nothing(one_step):
    learner = one_step(solution="if input(): print('yes')", cases=[{"stdin": "a"}, {"stdin": "\n", "hidden": True}])
    assert not learner.check("print('yes')")["passed"]
    assert learner.check("input() and print('yes')")["passed"]


def test_setup_runs_unseen_the_lessons_first(one_step):
    learner = one_step(lesson={"setup": "print('noise'); a = 1"}, setup="print('noise'); b = a + 1", expected="2")
    assert learner.check("print(b)")["passed"]


def test_files_are_found_at_their_paths_and_an_edit_changes_the_expected_result(site, one_step):
    site.add("1", "c/data/n.txt")
    learner = one_step(lesson={"files": ["data/n.txt"]}, solution="print(open('data/n.txt').read())")
    assert learner.check("print(1)")["passed"]
    site.add("22", "c/data/n.txt")
    assert learner.check("print(22)")["passed"]


def test_an_authors_message_wins_over_ours(one_step):
    mistakes = [
        {"code": "print(int(doubled.mean()))", "message": "No int."},
        {"code": "doubled.mean(1)", "message": "No axis."},
    ]
    learner = one_step(**MEAN, mistakes=mistakes)
    assert learner.check("print(6)")["feedback"] == "No int."
    assert learner.check("x = 1\nprint(prices.mean(axis=1))")["feedback"] == "No axis."
    assert learner.check("print(9.25)")["feedback"] == "Line 1 has `9.25` where `6.0` is expected."


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("print(np.argmax([5, 49]))", "gives a position"),
        ("print(7 ^ 2)", "not a power"),
        ("big = np.arange(40) > 3\nprint(len(big))", "`len` of a mask"),
        ("x = np.ones(2) / 3\nx.round(1)\nprint(x[0])", "changes nothing"),
        ("def f():\n    for n in [31, 18]:\n        return n\nprint(f())", "inside the loop"),
    ],
)
def test_a_slip_in_the_code_is_named_where_the_result_says_nothing(one_step, code, words):
    assert words in one_step(given="import numpy as np", expected="49").check(code)["feedback"]


@pytest.mark.parametrize(
    "keys",
    [
        {"solution": "1 / 0"},
        {"solution": "import random; print(random.random())"},
        {"solution": "print(2)", "expected": "1"},
        {"solution": "x = 1"},
        {"solution": "x = object()", "inspect": "x"},
        {"solution": "from sklearn.svm import SVC; x = SVC()", "inspect": "x"},
        {"solution": "x = 1", "inspect": "y"},
        {"solution": "print(1)", "plot": "title"},
    ],
)
def test_a_broken_step_tells_the_learner_and_the_author_and_records_nothing(one_step, caplog, keys):
    learner = one_step(**keys)
    verdict = learner.check("print(1)")
    assert not verdict["passed"]
    assert "broken" in verdict["feedback"]
    assert "01-l.yaml:1: " in caplog.text
    assert learner.progress() == {}


def test_the_reply_stays_small_when_two_huge_outputs_differ(one_step):
    learner = one_step(solution="for n in range(140_000): print(n)")
    response = learner.step("check", code="for n in range(140_000): print(n if n < 99_999 else 'x')")
    view = response.json["cases"][0]["diff"]
    assert view["rows"][view["first"]]["printed"] == {"number": 100_000, "text": "x", "mark": [0, 1]}
    assert len(response.data) < 50_000


def test_a_solution_runs_twice_ever_and_a_learners_code_every_time(make_site, runner, monkeypatch):
    sources, run = [], runner.client.run_on
    monkeypatch.setattr(
        runner.client, "run_on", lambda pin, job, caller: sources.append(job.source.strip()) or run(pin, job, caller)
    )
    for site in (make_site(), make_site()):  # the second is the first after a restart
        site.add("title: T\nsteps:\n- {id: s, kind: code, solution: print(1)}")
        for _ in range(2):
            assert site.browser().check("print(2 - 1)")["passed"]
    assert sources == ["print(1)"] * 2 + ["print(2 - 1)"] * 4


@pytest.mark.parametrize("value", ["Box(1)", "[Box(1)]", "{'a': (1, Box(1))}", "{Box(1): 2}"])
def test_a_step_that_inspects_an_object_known_only_by_its_class_is_broken_not_passed(one_step, value):
    learner = one_step(given="class Box:\n    def __init__(self, n): self.n = n", solution=f"x = {value}", inspect="x")
    assert learner.check(f"x = {value.replace('Box(1)', 'Box(2)')}")["broken"]


def test_classes_and_members_of_enums_can_be_inspected(one_step):
    learner = one_step(given="import enum; E = enum.Enum('E', 'a b')", solution="x = [int, E.a]", inspect="x")
    assert [learner.check(f"x = {x}")["passed"] for x in ("[int, E.a]", "[str, E.a]", "[int, E.b]")] == [
        True,
        False,
        False,
    ]
