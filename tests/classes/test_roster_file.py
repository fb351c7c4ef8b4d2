"""Class lists as registrars and spreadsheets save them."""

import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.classes.roster import entries, file, layout
from app.text.refusals import RefusalError

CLEAN = "Name,Student number,Email\nZoë Müller,0017,zoe@example.org\nAl O’Roe,18,al@example.org\n"  # noqa: RUF001
PEOPLE = [("Zoë Müller", "0017", "zoe@example.org"), ("Al O\u2019Roe", "18", "al@example.org")]
BODY = CLEAN.partition("\n")[2]
SPLIT = BODY.replace(" ", ",")


def roster_of(content, chosen=None):
    text, _ = file.decode(content if isinstance(content, bytes) else content.encode())
    table = file.split(text)
    assert file.split(re.sub(r"\r\n?|\n", "\r\n", text)) == table  # as a browser sends it back
    return entries.read(table, chosen or layout.guess(table))


def read(content, chosen=None):
    return [(entry.label, entry.number, entry.email) for entry in roster_of(content, chosen).entries]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("utf-16-le"),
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
        "Name,Surname,ID,Email",
        "Nombre,Apellido(s),Número de ID,Dirección de correo",
        "Prénom,Nom de famille,Numéro d\u2019identification,Adresse de courriel",
        "Voornaam,Achternaam,ID-nummer,E-mailadres",
        "Vorname,Nachname,ID-Nummer,E-Mail-Adresse",
        "Student First Middle,Student Last,ID,Contact",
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


@pytest.mark.parametrize("surname", ["Date", "Page", "Count", "Total", "Points", "Name", "Student"])
def test_a_surname_that_is_also_a_word_in_reports_is_a_student(surname):
    assert read(f"Last Name,First Name,ID\n{surname},Jo,1\n") == [(f"{surname}, Jo", "1", "")]


@pytest.mark.parametrize(
    "top",
    [
        "",
        "Imię,Nazwisko,Wydział,Nr albumu,Adres\n",
        "名,姓,学部,学籍番号,メール\n",
        "Список,2026\n\nИмя,Фамилия,Факультет,Номер,Почта\n",
    ],
)
def test_the_cells_say_what_a_column_is_where_its_heading_is_unknown_or_missing(top):
    rows = "Zoë,Müller,Physics,s0017,zoe@example.org\nAl,Roe,Physics,s0018,al@example.org\n"
    assert read(top + rows) == [("Zoë Müller", "s0017", "zoe@example.org"), ("Al Roe", "s0018", "al@example.org")]


@pytest.mark.parametrize(
    ("content", "student"),
    [
        ("Name,Surname\nJo Doe,Doe", ("Jo Doe", "", "")),
        ("Name,Etternavn\nJo,Doe", ("Jo Doe", "", "")),
        ("Name,Nickname\nJo,Joey", ("Jo", "", "")),
        ("Student,Full name\n17,Jo Doe", ("Jo Doe", "17", "")),
        ("Name,ID\nJo Doe,jo@example.org", ("Jo Doe", "", "jo@example.org")),
        ("Name,Enrl Cd,Perm\nJo Doe,08235,A123456", ("Jo Doe", "", "")),
        ("Name,Phone,Parent e-mail,Born\nJo Doe,5550100,doe@example.org,2001-02-03", ("Jo Doe", "", "")),
    ],
)
def test_cells_and_headings_check_each_other(content, student):
    assert read(content) == [student]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("LastName,FirstName,SIS Login ID\nDoe,Jo,jo\nStudent,Test,x", "A test student"),
        (f"Student,SIS Login ID\nJo Doe,jo\nEstudiante de prueba,{'0a' * 20}", "A test student"),
        ("Name,Username\nJo Doe,jo\nAl Roe_PreviewUser,al_previewuser", "A test student"),
        ("Name,Role\nJo Doe,Student\nAl Roe,Instructor", 'Has the role "Instructor"'),
        ("Name,Art\nJo Doe,Teilnehmer/in\nAl Roe,Trainer/in", 'Has the role "Trainer/in"'),
        ("Name,ID\nJo Doe,1\nYhteensä: 1,", "Not a student"),
        ("Name,ID\nJo Doe,1\nDate,2026-09-01", "Not a student"),
        ("Name,ID\nJo Doe,1\n,2", "No name, e-mail or username"),
        ("Name,ID\nJo Doe,1\nJo Doe,1", "The same as line 2"),
    ],
)
def test_each_row_that_is_left_out_is_listed_with_the_reason(content, reason):
    roster = roster_of(content)
    assert [entry.line for entry in roster.entries] == [2]
    assert [(left.row.line, left.reason) for left in roster.left_out] == [(3, reason)]


def test_a_column_that_is_the_same_for_all_is_no_part_of_a_name():
    assert read("学号,姓名,班级\n2301,张三,一班\n2302,李四,一班\n") == [("张三", "2301", ""), ("李四", "2302", "")]


def test_an_encoding_that_had_to_be_assumed_is_said():
    assert "Western European" in file.decode(CLEAN.encode("cp1252"))[1]
    assert file.decode(CLEAN.encode()) == (CLEAN, None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\ufeff", "is empty"),
        ("Name\nJo\0", "NUL"),
        ("1,2\n3,4\n", "Say which column holds the names"),
        ("<html><table>", "web page"),
        ("Name,ID,Email\nJo,1,jo@example.org\nJo,2,jo@example.org", '"jo@example.org" is also on line 2'),
        ("Name" + ",x" * 1000, "1,000 columns"),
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


@given(
    st.lists(NAMES, min_size=1, max_size=5),
    st.lists(st.text("pqЖ李", min_size=2, max_size=6), min_size=4, max_size=4) | st.none(),
    st.sampled_from(",;\t|"),
    st.permutations(range(4)),
)
def test_under_any_headings_or_none_the_details_are_found_and_the_teacher_can_name_the_rest(
    names, headings, delimiter, order
):
    people = [(name, f"0{100 + number}", f"s{number}@example.org") for number, name in enumerate(names)]
    text = io.StringIO()
    rows = [*filter(None, [headings]), *((*person, "7.5") for person in people)]
    csv.writer(text, delimiter=delimiter).writerows([row[index] for index in order] for row in rows)
    guessed = layout.guess(file.split(text.getvalue()))
    assert guessed.heading_line == (1 if headings else 0)
    assert (
        read(text.getvalue(), layout.Layout(guessed.heading_line, guessed.fields | {order.index(0): "name"})) == people
    )


@given(
    st.sampled_from([b"", b"Name,ID\n"]),
    st.binary(max_size=60) | st.text(',;"\n\r\0aB@1: ', max_size=40).map(str.encode),
)
def test_any_bytes_give_a_refusal_or_account_for_every_row(top, tail):
    try:
        table = file.split(file.decode(top + tail)[0])
        guessed = layout.guess(table)
        roster = entries.read(table, guessed)
    except RefusalError:
        return
    headings = layout.heading_row(table, guessed.heading_line).cells
    lines = [entry.line for entry in roster.entries] + [left.row.line for left in roster.left_out]
    assert sorted(lines) == [row.line for row in table.rows if row.cells != headings]
    assert all(entry.label.strip() and "\0" not in entry.label for entry in roster.entries)
