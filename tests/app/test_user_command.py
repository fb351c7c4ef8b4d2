"""`rung user`, on the data of a running site."""

import stat
import subprocess
from datetime import timedelta
from types import SimpleNamespace

import pytest
from sqlalchemy import insert, select, update

from app.accounts import admin, identities, links
from app.accounts.identities import Person
from app.accounts.models import Learner
from app.classes.models import Class
from app.settings import Settings
from app.text.refusals import RefusalError
from tests.support.accounts import rung_user, token_in, use_link, user
from tests.support.server import PASSWORD, RUNG, Server


@pytest.fixture
def site(make_site, database_url):
    return make_site(database_url=database_url)


@pytest.fixture
def no_site(tmp_path):
    return SimpleNamespace(settings=Settings(data=tmp_path / "data"))


def listed(site, *options):
    return [line.split("\t") for line in rung_user(site, "list", *options).stdout.splitlines()]


def id_of(connection, username):
    return admin.find(connection, username).id


def test_it_works_before_the_first_server_and_beside_a_live_one(tmp_path):
    data = tmp_path / "data"

    def rung(*arguments):
        command = [RUNG, "user", *arguments, "--data", data]
        return subprocess.run(command, input=f"{PASSWORD}\n", text=True, capture_output=True, check=True, umask=0o022)

    assert "Starting a new database" in rung("add", "ada", "--role", "teacher", "--ask-password").stderr
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (data, *data.iterdir())} == {0}
    (tmp_path / "lessons").mkdir()
    with Server(data, tmp_path / "lessons") as server:
        browser = server.learner()
        assert browser.ok("POST", "/api/session", {"username": "ada", "password": PASSWORD})["user"] == "ada"
        rung("disable", "ada")
        assert browser.ok("GET", "/api/session")["user"] is None


def test_a_new_teachers_link_works_once(site):
    token = token_in(rung_user(site, "add", "Ada", "--role", "teacher"))
    visitor = use_link(site, token)
    assert (visitor.username, visitor.role, visitor.teaches) == ("Ada", "teacher", True)
    assert site.browser().sign_in("ada").status_code == 200
    with pytest.raises(RefusalError, match="has been used"):
        use_link(site, token)


@pytest.mark.parametrize(
    ("options", "environment", "start"),
    [
        ([], {}, "http://127.0.0.1:8000/welcome/"),
        (["--url", "https://rung.example.edu/"], {}, "https://rung.example.edu/welcome/"),
        ([], {"RUNG_BIND": "0.0.0.0:80"}, "/welcome/"),
    ],
)
def test_stdout_holds_the_link_alone(no_site, monkeypatch, options, environment, start):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    result = rung_user(no_site, "add", "ada", *options)
    assert result.stdout == f"{start}{token_in(result)}\n"


@pytest.mark.parametrize(
    ("arguments", "stdin", "status", "message"),
    [
        (["add", "ADA"], None, 1, "is taken"),
        (["add", "a b"], None, 1, "no spaces"),
        (["add", "bo", "--ask-password"], "short\n", 1, "8 to 1,024"),
        (["add", "bo", "--ask-password"], b"caf\xe9 au lait\n", 1, "UTF-8"),
        (["add", "bo", "--url", "rung.example.edu"], None, 2, "in full"),
        (["reset", "ada", "--ask-password"], "", 1, "8 to 1,024"),
        (["role", "ada", "owner"], None, 2, "'teacher'"),
        (["disable", "ada", "bo"], None, 1, 'no account "bo"'),
        (["reset", "\x1b[2J\udcff"], None, 1, "letters, digits"),
        (["delete", "ada"], "n\n", 1, "Aborted"),
    ],
)
def test_a_refused_command_says_why_and_changes_nothing(no_site, arguments, stdin, status, message):
    rung_user(no_site, "add", "ada")
    before = listed(no_site)
    assert message in rung_user(no_site, *arguments, stdin=stdin, status=status).stderr
    assert listed(no_site) == before


def test_a_damaged_database_is_a_plain_message(no_site):
    no_site.settings.data.mkdir()
    (no_site.settings.data / "rung.db").write_text("These are not the pages of a database. " * 20)
    assert "file is not a database" in rung_user(no_site, "list", status=1).stderr


def test_the_list_has_a_line_for_each_account_and_none_for_guests(site):
    site.add("title: T\nsteps:\n- {id: s, kind: read, text: Hello}")
    site.browser().check(), site.browser("bo")
    rung_user(site, "add", "Cy", "--role", "admin"), rung_user(site, "add", "al"), rung_user(site, "disable", "al")
    assert [row[:4] for row in listed(site)] == [
        ["al", "learner", "disabled", "none"],
        ["bo", "learner", "active", "password"],
        ["Cy", "admin", "active", "link"],
    ]
    assert [row[0] for row in listed(site, "--role", "admin")] == ["Cy"]


def test_disabling_ends_sign_ins_and_links_and_enabling_brings_back_only_the_password(site):
    browser = site.browser("ada")
    with site.services.database.write() as connection:
        (token,) = links.issue(connection, [id_of(connection, "ada")], timedelta(days=1)).values()
    rung_user(site, "disable", "ada")
    refused = site.browser().sign_in("ada")
    assert (refused.status_code, "is disabled" in refused.json["error"]) == (403, True)
    assert site.browser().sign_in("ada", "a guess").status_code == 401
    rung_user(site, "enable", "ada")
    assert (user(browser), site.browser().sign_in("ada").status_code) == (None, 200)
    with pytest.raises(RefusalError, match="has been used"):
        use_link(site, token)


def test_a_reset_ends_the_password_the_sign_ins_and_the_earlier_link(site):
    browser = site.browser("ada")
    earlier, later = (token_in(rung_user(site, "reset", "ada")) for _ in range(2))
    assert (user(browser), browser.sign_in("ada").status_code) == (None, 401)
    with pytest.raises(RefusalError, match="has been used"):
        use_link(site, earlier)
    assert use_link(site, later).username == "ada"
    assert rung_user(site, "reset", "ada", "--ask-password", stdin=" new password \r\n").stdout == ""
    assert [browser.sign_in("ada", password).status_code for password in (PASSWORD, " new password ")] == [401, 200]


def test_a_link_disconnects_whoever_had_connected_themselves(site):
    site.browser("ada")
    with site.services.database.write() as connection:
        learner_id = id_of(connection, "ada")
        identities.add(connection, learner_id, Person("https://login.example.edu", "thief", ""))
        token = links.issue(connection, [learner_id], timedelta(days=1))[learner_id]
    use_link(site, token)
    assert listed(site)[0][3] == "password"


def test_a_role_takes_effect_at_once_on_an_account_of_ones_own(site):
    browser = site.browser("ada")
    assert rung_user(site, "role", "ada", "teacher").stdout == ""
    assert (user(browser), listed(site)[0][:4]) == ("ada", ["ada", "teacher", "active", "password"])


def test_a_role_cuts_off_the_teacher_whose_roster_made_the_account(site):
    rung_user(site, "add", "teacher", "--role", "teacher")
    held_by_teacher = site.browser("ada")
    with site.services.database.write() as connection:
        ada = id_of(connection, "ada")
        connection.execute(update(Learner).where(Learner.id == ada).values(created_by=id_of(connection, "teacher")))
        identities.add(connection, ada, Person("https://login.example.edu", "teacher", ""))
        teachers_token = links.issue(connection, [ada], timedelta(days=1))[ada]
    assert listed(site)[0][3::2] == ["password,provider,link", "teacher"]
    token = token_in(rung_user(site, "role", "ada", "admin"))
    assert listed(site)[0][3::2] == ["link", "-"]
    assert (user(held_by_teacher), held_by_teacher.sign_in("ada").status_code) == (None, 401)
    with pytest.raises(RefusalError, match="has been used"):
        use_link(site, teachers_token)
    assert use_link(site, token).role == "admin"


def test_deleting_spares_the_owner_of_a_class(site):
    browser = site.browser("ada")
    rung_user(site, "add", "teacher", "--role", "teacher")
    with site.services.database.write() as connection:
        connection.execute(insert(Class).values(owner_id=id_of(connection, "teacher"), name="C", time_zone="UTC"))
    assert "still has classes" in rung_user(site, "delete", "teacher", "--yes", status=1).stderr
    rung_user(site, "delete", "ada", stdin="y\n")
    with site.services.database.read() as connection:
        assert (user(browser), connection.scalars(select(Learner.username)).all()) == (None, ["teacher"])
