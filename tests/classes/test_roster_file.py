"""Class lists as registrars and spreadsheets save them."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.classes import roster_file
from app.text.refusals import RefusalError

CLEAN = "Name,Student number,Email\nZoë Müller,0017,zoe@example.org\nAl O’Roe,18,al@example.org\n"  # noqa: RUF001
PEOPLE = [("Zoë Müller", "0017", "zoe@example.org"), ("Al O\u2019Roe", "18", "al@example.org")]
BODY = CLEAN.partition("\n")[2]
SPLIT = BODY.replace(" ", ",")


def read(content):
    roster = roster_file.read(content if isinstance(content, bytes) else content.encode())
    assert roster_file.from_json(roster.as_json()) == roster.entries
    return [(entry.name, entry.number, entry.email) for entry in roster.entries]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", " , ").replace("ë", "e\u0308").replace("Al ", "Al\u00a0"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Class list,,\nCourse name,Data 101,\nName,Spring term\n,,\n" + CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",,\n") + "Total: 2,,\nPrinted on 3 May,,\n",
        CLEAN + CLEAN,
        CLEAN.replace("18", "18.0") + "-----\n",
        CLEAN.replace("0017", '"=""0017"""').replace("18", "'18"),
        "STUDENT NAME,Student #,Student E-Mail Address\n" + BODY,
        '"Full\nname",ID,Email (university)\n' + BODY,
        "Student,SIS User ID,Email\n    Points Possible,,\n" + BODY,
        "Name,OrgDefinedId,Username\n" + BODY.replace(",", ",#") + '"Student, Test",#9,#x\nDate,,\nPoints,,\n',
        "Name,Banner ID,Email,Preferred Name\n" + BODY.replace("\n", ",Nick\n"),
        "No.,Name,Student ID,Email,Notes\n" + "".join(f'1,{row},"two\nlines"\n' for row in BODY.splitlines()),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(content):
    assert read(content) == PEOPLE


@pytest.mark.parametrize(
    "headings",
    [
        "First name,Surname,ID number,Email address",
        "Vorname,Name,Matrikel-Nr.,E-Mail",
        "Prénom,Nom,Numéro étudiant,Courriel",
    ],
)
def test_a_name_in_two_columns_puts_the_family_name_first(headings):
    assert read(f"{headings}\n{SPLIT}")[0] == ("Müller, Zoë", *PEOPLE[0][1:])


def test_one_column_is_enough_and_a_comma_in_it_is_part_of_the_name():
    assert read("Name\nDoe, Jo\nDoe, Jo\n") == [("Doe, Jo", "", "")] * 2
    assert read("Email\njo@example.org\n") == [("jo@example.org", "", "jo@example.org")]


def test_students_whose_names_look_like_remarks_or_gaps_are_kept():
    assert len(read("Name\nPage, Jo\nCount Li\nNan\nAl Null\n")) == 4
    assert len(read("Username,Name\npage.12,Jo Page\n")) == 1


def test_whatever_is_left_out_or_assumed_is_said():
    notes = roster_file.read((CLEAN + "Total: 2,,\n").encode("cp1252")).notes
    assert [note[:30] for note in notes] == ["Line 4 is not a student, and i", "The file was read as Western E"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (BODY, "No row names the columns"),
        ("Name,Email\n\n", "no students below the headings on line 1"),
        (b"PK\x03\x04rest", "workbook"),
        (b"Name\n\x81\x8d\x90\n", "CSV UTF-8"),
        ("Name,Email\nDoe, Jo,jo@example.org\n", "Line 2: there are more cells than headings"),
        ("Name,Email,Notes\nDoe, Jo,jo@example.org\n", 'Line 2: "Jo" is not an e-mail address'),
        ('Name,ID\n"Jo,1\nAl,2\n', "Line 2: a quote"),
        ('Name,ID\n"Jo,1\nAl,2', "Line 2: a quote"),
        ("Name,ID\nJo,2.01935E+11\n", "Line 2: a spreadsheet has cut the student number"),
        ("Name,ID\nJo,1\nAl,1\n", 'Line 3: "1" is also on line 2'),
        ("Name\n" + "x" * 201, "Line 2: a cell is too long"),
        ("Name\n" + "Jo\n" * 2001, "2,000 students"),
        ("Name\n" + " " * 2**20, "1 MiB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_file_that_is_ambiguous_or_too_large_is_refused_with_the_cause(content, message):
    with pytest.raises(RefusalError, match=message):
        read(content)


NAMES = st.text("abéßЖ李 ,;'\"", min_size=1, max_size=12).map(lambda text: " ".join(f"X{text}".split()))


@given(
    st.lists(NAMES, min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.permutations(range(3)),
)
def test_whatever_a_csv_writer_writes_is_read_back(names, delimiter, encoding, quoting, order):
    people = [(name, str(number), f"s{number}@example.org") for number, name in enumerate(names)]
    text = io.StringIO()
    rows = ([row[index] for index in order] for row in [("Name", "ID", "Email"), *people])
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    assert read(text.getvalue().encode(encoding)) == people


@given(st.binary(max_size=60) | st.text(',;"\n\r\0a@1 ', max_size=40).map(str.encode))
def test_any_bytes_give_named_students_or_a_refusal(tail):
    try:
        people = read(b"Name,ID\n" + tail)
    except RefusalError as refusal:
        people = [(str(refusal),)]
    assert all(person[0].strip() and "\0" not in person[0] for person in people)
