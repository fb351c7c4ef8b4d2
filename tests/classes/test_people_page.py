"""The buttons of the list of students, pressed late or from a second tab."""

from tests.support.school import send, words


def test_a_second_tab_does_not_replace_the_join_link_that_the_first_has_made(school):
    first, second = school.page("/people"), school.page("/people")
    school.press(first, "Replace it")
    shared = school.join_link
    assert shared in school.press(second, "Replace it", 409).text
    assert school.join_link == shared
    school.press(second, "Close the link")
    assert school.site.browser().get(shared).status_code == 404


def test_a_late_decision_on_those_who_wait_says_what_it_did(school):
    school.enrol("Name\nJo\n")
    for name in ("ada", "bob"):
        send(school.site.browser(name), school.join_link, name=name)
    pages = [school.page("/people") for _ in range(3)]
    school.press(pages[0], "Admit the ticked", 400, student=[])
    school.press(pages[0], "Admit the ticked", student=school.id_of("ada"))
    school.press(pages[1], "Turn the ticked away")
    assert "1 student is turned away" in words(school.page("/people"))
    too_late = school.press(pages[2], "Admit the ticked", 409, student=school.id_of("bob"))
    assert "none of the ticked is waiting" in words(too_late)
    assert [row["Username"] for row in school.export()] == ["ada", "jo"]


def test_asking_to_join_again_corrects_the_name(school):
    school.enrol("Name\nJo\n")
    ada = school.site.browser("ada")
    for name in ("Ada Loveless", "Ada Lovelace"):
        send(ada, school.join_link, name=name)
    assert "Ada Lovelace" in words(school.page("/people"))


def test_new_links_are_refused_with_the_reason_once_everybody_has_signed_in(school):
    (link,) = school.enrol("Name\nJo\n")
    page = school.page("/people")
    school.welcome(link)
    assert "Everybody has signed in" in words(school.press(page, "Make new links", 409))


def test_a_second_tab_does_not_undo_a_correction_unseen_and_keeps_what_was_typed(school):
    school.enrol("Name\nJo\n")
    first, second = (school.page(f"/people/{school.id_of('jo')}") for _ in range(2))
    school.press(first, "Save", number="17")
    refused = school.press(second, "Save", 409, name="Jo Doe")
    assert "They are now: Jo, 17" in words(refused)
    school.press(refused, "Save", number="17")
    assert [(row["Name"], row["Student number"]) for row in school.export()] == [("Jo Doe", "17")]
