"""A browser's moves in a sign-in through either provider."""

import html
import re
from urllib.parse import parse_qsl, urlencode, urlsplit

from sqlalchemy import select

from app.accounts.models import Learner
from tests.support.accounts import user
from tests.support.server import PASSWORD


def leave(browser, query=""):
    return browser.get(f"/oidc/signin{query}").location


def come_back(browser, callback):
    return browser.client.get(callback, follow_redirects=True)


def sign_in(site, provider, subject):
    browser = site.browser()
    come_back(browser, provider.answer(leave(browser), sub=subject))
    user(browser)  # for the new CSRF token
    return browser


def post(browser, path, **form):
    return browser.client.post(path, data={"csrf_token": browser.token, **form})


def leave_to_connect(browser):
    page = post(browser, "/account/connect", password=PASSWORD).text
    return html.unescape(re.search(r'content="0; url=([^"]+)"', page)[1])


def connect(browser, provider, subject):
    return come_back(browser, provider.answer(leave_to_connect(browser), sub=subject))


def query_of(address):
    return dict(parse_qsl(urlsplit(address).query))


def changed(address, **parameters):
    return urlsplit(address)._replace(query=urlencode({**query_of(address), **parameters})).geturl()


def usernames(site):
    with site.services.database.read() as connection:
        return sorted(connection.scalars(select(Learner.username).where(Learner.username.is_not(None))))


def try_signing_in(site, provider, subject="1001"):
    """Whom a new browser is signed in as afterwards, and the text of the page that it ends on."""
    browser = site.browser()
    page = come_back(browser, provider.answer(leave(browser), sub=subject))
    return user(browser), html.unescape(page.text)
