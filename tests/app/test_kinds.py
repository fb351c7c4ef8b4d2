import pytest

OPTIONS = [{"text": "No", "correct": True, "why": "Indeed."}, {"text": "Yes", "why": "Hardly."}, "Maybe"]


def score(learner, answer):
    return learner.check(answer=answer)["score"]


def test_a_choice_explains_the_chosen_option(one_step):
    learner = one_step("choice", options=OPTIONS, explanation="Because.")
    wrong, right = learner.check(answer=["Yes"]), learner.check(answer=["No"])
    assert (wrong["score"], wrong["whys"][0]["html"], wrong.get("explanation_html")) == (0, "<p>Hardly.</p>\n", None)
    assert (right["score"], right["explanation_html"]) == (1, "<p>Because.</p>\n")


def test_several_correct_options_are_all_or_nothing(one_step):
    learner = one_step("choice", options=[*OPTIONS, {"text": "Never", "correct": True}])
    assert [score(learner, answer) for answer in (["No"], ["Never", "No"], ["Never", "No", "Yes"])] == [0, 1, 0]
    assert 'type="checkbox"' in learner.get("/learn/c/l/s").text


@pytest.mark.parametrize(
    ("template", "accepted", "right", "wrong"),
    [
        ("x = df.____", 'groupby("a", sort=True)', " groupby( 'a',sort = True )", 'groupby("A", sort=True)'),
        ("print('____')", "a b", "a b", "a  b"),
        ("for n in ____:", ["range(3)", "[0, 1, 2]"], "[0,1,2]", "range(4)"),
        ("labels = model.____(X)", "fit_predict", "fit_predict ", "fit_ predict"),
        ("Inertia is ____", "very low", "Very  low", "verylow"),
        ("Call `model.____` first.", "fit", "fit", "Fit"),
    ],
)
def test_a_gap_forgives_spacing_and_quotes_but_not_meaning(one_step, template, accepted, right, wrong):
    learner = one_step("blank", template=template, answers=[accepted])
    assert (score(learner, [right]), score(learner, [wrong])) == (1, 0)


def test_gaps_and_pairs_score_by_share(one_step):
    assert score(one_step("blank", template="f(____, ____)", answers=["1", "2"]), ["1", ")"]) == 0.5
    pairs = one_step("pairs", pairs={"a": "odd", "b": "even", "c": "odd", "d": "even"})
    verdict = pairs.check(answer={"d": "odd", "a": "odd", "c": "odd"})
    assert (verdict["score"], verdict["parts"]) == (0.5, [False, True, True, False])


def test_any_order_that_prints_the_same_is_right(one_step):
    learner = one_step("order", lines=["a = 1", "b = 2", "print(a + b)"])
    assert score(learner, ["b = 2", "a = 1", "print(a + b)"]) == 1
    assert score(learner, ["b = 2", "print(a + b)", "a = 1"]) == 0


def test_lines_of_prose_have_one_order(one_step):
    learner = one_step("order", lines=["Assign them", "Move them", "Repeat it"])
    assert score(learner, ["Assign them", "Move them", "Repeat it"]) == 1
    assert score(learner, ["Move them", "Assign them", "Repeat it"]) == 0


def test_a_prediction_is_compared_with_what_the_code_prints_and_cannot_be_run(one_step):
    learner = one_step("predict", code="print(6 * 7)")
    assert (score(learner, "42 \r\n"), score(learner, "41")) == (1, 0)
    assert learner.step("run", code="print(6 * 7)").status_code == 400
    assert learner.step("solution").json["solution"] == "42"


@pytest.mark.parametrize("answer", [None, "No", [], ["Perhaps"], [1], {"a": "b"}, [["No"]]])
def test_an_answer_of_the_wrong_form_is_no_attempt(one_step, answer):
    learner = one_step("choice", options=OPTIONS)
    assert learner.step("check", answer=answer).status_code == 400
    assert learner.progress() == {}


def test_an_example_shows_its_last_expression_and_a_dataframe_as_a_table(one_step):
    learner = one_step("example", setup="import pandas as pd", code="1")
    assert learner.step("run", code="x = 6\nx * 7").json["stdout"] == "42\n"
    (piece,) = learner.step("run", code="pd.DataFrame({'a': [1.5]})").json["console"]
    assert (piece["table"]["columns"], piece["table"]["rows"]) == (["a"], [["1.5"]])


def test_a_step_uses_the_learners_own_passing_lines_and_never_a_solution(site):
    site.add("""
        title: T
        steps:
          - {id: show, kind: example, code: "a = 2; print('noise'); raise SystemExit"}
          - {id: first, kind: code, uses: show, solution: "b = a * 2; whose = 'author'", inspect: b}
          - {id: s, kind: code, uses: first, solution: print(b + 1)}
    """)
    learner = site.browser()
    refused = learner.step("run", code="print(whose)")
    assert (refused.status_code, "Pass that step first" in refused.json["error"]) == (409, True)
    learner.check("b = a + a; whose = 'mine'", "first")
    learner.check("b = 0; whose = 'failed'", "first")
    assert learner.step("run", code="print(whose)").json["stdout"] == "mine\n"
    assert learner.check("print(b + 1)")["passed"]


def test_a_graded_lesson_needs_an_account_and_gives_a_quiz_two_attempts(site, one_step):
    guest = one_step("choice", lesson={"graded": True, "public": True}, options=OPTIONS)
    assert guest.step("check", answer=["No"]).status_code == 401
    assert "Maybe" not in guest.get("/learn/c/l/s").text
    learner = site.browser("ada")
    assert [learner.step("check", answer=[text]).status_code for text in ("Yes", "Maybe", "No")] == [200, 200, 403]


def test_a_wrong_answer_to_a_graded_choice_of_two_cannot_be_followed_by_the_right_one(site, one_step):
    one_step("choice", lesson={"graded": True, "public": True}, options=["No", {"text": "Yes", "correct": True}])
    learner = site.browser("ada")
    assert [learner.step("check", answer=[text]).status_code for text in ("No", "Yes")] == [200, 403]
    assert learner.progress()["c/l/s"]["best_score"] == 0


def test_a_trace_follows_the_learners_lines_and_functions_but_not_libraries(one_step):
    learner = one_step(given="import numpy as np\nc = np.zeros(2)", expected="1")
    reply = learner.step("trace", code="def up(v):\n    return np.mean([v, 2.0])\nc[1] = up(4)\nprint(c)").json
    frames = reply["frames"]
    assert [(frame["line"], len(frame["stack"])) for frame in frames] == [
        (3, 1),
        (5, 1),
        (4, 2),
        (4, 2),
        (6, 1),
        (6, 1),
    ]
    assert [reply["glimpses"][frames[at]["globals"][0]]["rows"] for at in (1, 4)] == [
        [["0.0", "0.0"]],
        [["0.0", "3.0"]],
    ]
    assert [frame["printed"] for frame in frames[-2:]] == [0, len("[0. 3.]\n")]


def test_a_trace_says_when_it_stops_at_its_limit(one_step):
    reply = one_step(expected="1").step("trace", code="n = 0\nwhile True:\n    n += 1").json
    assert (len(reply["frames"]), reply["ending"], "limit" in reply["message"]) == (1000, "too_much_output", True)
