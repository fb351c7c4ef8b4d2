"""Long labs and long programs cost the web process little."""

import html
import json
import re

from sqlalchemy import event

from tests.support.school import School


def lab(rounds):
    steps = []
    for number in range(rounds):
        continues = {"continues": f"code{number - 1}"} if number else {}
        steps.append({"id": f"code{number}", "kind": "code", "solution": "print(1)", "hints": ["Hm"], **continues})
        steps.append({"id": f"quiz{number}", "kind": "choice", "options": [{"text": "a", "correct": True}, "b", "c"]})
    return json.dumps({"title": "T", "layout": "page", "graded": True, "steps": steps})


def test_a_lab_takes_as_many_queries_whatever_its_length(site):
    lengths = {"short": 2, "long": 12}
    for number, (name, rounds) in enumerate(lengths.items()):
        site.add(lab(rounds), f"c/0{number}-{name}.yaml")
    first = School(site)
    second = School(site, first.teacher, name="Other")
    ann = second.student("ann", browser=first.student("ann"))
    queries, counts = [], []
    event.listen(site.services.database.engine, "before_cursor_execute", lambda *_: queries.append(1))
    for name, rounds in lengths.items():
        first.assign(f"c/{name}")
        second.assign(f"c/{name}")
        ann.step("draft", f"c/{name}/code0", "PUT", code="mine", revision=0)
        for number in range(rounds):
            ann.step("hint", f"c/{name}/code{number}", number=1)
            ann.check(step=f"c/{name}/quiz{number}", answer=["bc"[number % 2]])
        queries.clear()
        page = ann.get(f"/learn/c/{name}").text
        counts.append(len(queries))
        states = [json.loads(html.unescape(state)) for state in re.findall(r"data-state='(.*?)'", page)]
        assert [state["code"] for state in states[::2]] == ["mine"] * rounds
        quizzes = [(state["last_check"]["answer"], state["attempts_left"]) for state in states[1::2]]
        assert quizzes == [(["b"], 1), (["c"], 1)] * (rounds // 2)
        assert page.count("<p>Hm</p>") == rounds
    assert counts[0] == counts[1]


def test_a_very_long_program_gets_its_verdict_and_its_rules_but_no_advice(one_step):
    browser = one_step(solution="print(1)", forbid=["sum"])
    padding = "x = 1\n" + "y = x\nx = y\n" * 2600
    assert "changes nothing" in browser.check("'a'.upper()")["feedback"]
    verdict = browser.check(padding + "'a'.upper()")
    assert not verdict["passed"]
    assert "changes nothing" not in verdict["feedback"]
    assert "without `sum`" in browser.check(padding + "y = sum\nprint(y([x]))")["feedback"]
