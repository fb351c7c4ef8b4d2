"""The rows of a class list that are not students: totals and other remarks, staff, and test accounts."""

import re
from collections import Counter
from collections.abc import Iterable

from app.classes.texts import name_parts, plain

_REMARK = re.compile(
    r"(points possible|puntos posibles|points possibles|mogliche punkte|mogelijke punten|\W*)$"
    r"|((grand |sub)?totals?|totaal|gesamt)(\s|,\s\d|$)|# |[^:]*:(\s|,|$)"
    r"|(count|page|source|generated|printed|exported)\s.*\d"
)
_LABELS = {"date", "points", "count", "sum", "average", "mean", "median"}
_STAFF = re.compile(
    r"\b(ta|reader|grader|marker|staff|admin\w*|manager|observer|designer|builder|tutor\w*|assist[ae]nt\w*|asistente"
    r"|instructor|\w*teacher|lecturer|faculty|prof\w*|enseignant\w*|do[cz]ent\w*|trainer\w*|lehr\w+|leraar)"
    r"(enrollment)?\b"
)
_STUDENT = re.compile(r"student|studier|learner|pupil|estudiante|alumn[oa]|etudiant|eleve|teilnehmer|schuler|leerling")
# Canvas calls its test student by a translated name, but always gives it such a login. The other is Blackboard's.
_TEST_LOGIN = re.compile(r"[0-9a-f]{40}|.*_previewuser")


def is_remark(text: str) -> bool:
    return bool(_REMARK.match(plain(text)))


def is_label(name: str) -> bool:
    """These are surnames too, so they mark a remark only in a row that says nothing else about a person."""
    return plain(name) in _LABELS


def is_test_student(name: str, number: str, username: str) -> bool:
    return sorted(name_parts(name)) == ["student", "test"] or (not number and bool(_TEST_LOGIN.fullmatch(username)))


def is_known_role(role: str) -> bool:
    return bool(_STAFF.search(plain(role)) or _STUDENT.search(plain(role)))


def staff_roles(roles: Iterable[str]) -> set[str]:
    """Where no word for a student is known, the commonest of the other roles is taken to be theirs."""
    counts = Counter(filter(None, roles))
    others = [role for role, _ in counts.most_common() if not _STAFF.search(plain(role))]
    students = [role for role in others if _STUDENT.search(plain(role))] or others[:1]
    return set(counts) - set(students)
