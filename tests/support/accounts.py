"""`rung user`, run in this process on a site's data, and what shows its effects."""

from datetime import timedelta

from click.testing import CliRunner

from app.accounts.service import Accounts
from app.accounts.visitors import Visitor
from app.cli import main
from app.grading.account_work import AccountWork
from tests.support.server import PASSWORD


def rung_user(site, *arguments, stdin=None, status=0):
    environment = {"RUNG_DATA": str(site.settings.data), "RUNG_DATABASE_URL": site.settings.database_url}
    result = CliRunner().invoke(main, ["user", *arguments], input=stdin, env=environment, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def token_in(result):
    return result.stdout.strip().rpartition("/welcome/")[2]


def accounts_of(site):
    return Accounts(site.services.database, timedelta(days=1), "127.0.0.1", AccountWork(site.services.catalog))


def use_link(site, token):
    return accounts_of(site).use_link(Visitor.new_guest(), token, PASSWORD)


def user(browser):
    return browser.get("/api/session").json["user"]
