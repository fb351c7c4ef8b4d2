"""Sign-in through a real OpenID Connect provider, under the browser's own rules for cookies and redirects."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from app.settings import paths
from tests.browser.pages import CODE_STEP
from tests.support import provider as providers
from tests.support.server import PASSWORD, Server


def test_a_learner_signs_in_through_the_provider_and_another_connects_it(new_tab, tmp_path):
    def open_tab():
        # To the browser, localhost and the provider's 127.0.0.1 are different sites.
        return new_tab(base_url=f"http://localhost:{server.port}")

    def sign_in_there(tab, subject):
        tab("input[name=sub]").fill(subject)
        tab.page.get_by_role("button", name="Authorize").click()

    lessons = paths.PACKAGE.parent / "tests/browser/tour"
    with providers.running() as provider, Server(tmp_path / "data", lessons, **provider.settings) as server:
        ada = open_tab().open(CODE_STEP)
        ada.write("print('mine')")
        ada.saved()
        ada.page.get_by_role("link", name="Sign in").click()
        ada.arrive(re.compile("/signin"))
        assert Axe().run(ada.page).violations_count == 0
        ada.page.get_by_role("link", name="Continue with 127.0.0.1").click()
        sign_in_there(ada, "ada")
        ada.arrive(f"**{CODE_STEP}")
        expect(ada(".menu .name")).to_have_text("ada")
        assert ada.code() == "print('mine')"

        bo = open_tab().sign_up("bo").open("/account")
        bo.page.get_by_role("link", name="Connect").click()
        bo.page.get_by_label("Your Rung password").fill(PASSWORD)
        bo.keys.press("Enter")
        sign_in_there(bo, "bo-on-campus")
        expect(bo("#notices")).to_contain_text("You can now sign in with")
        elsewhere = open_tab().open("/oidc/signin")
        sign_in_there(elsewhere, "bo-on-campus")
        expect(elsewhere(".menu .name")).to_have_text("bo")
        for tab in (ada, bo, elsewhere):
            tab.page.goto("about:blank")
