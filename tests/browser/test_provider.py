"""Sign-in through a real OpenID Connect provider, under the browser's own rules for cookies and redirects."""

import re
import subprocess

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from app.settings import paths
from tests.browser.pages import CODE_STEP
from tests.support import provider as providers
from tests.support import strict_provider
from tests.support.server import PASSWORD, RUNG, Server

LESSONS = paths.PACKAGE.parent / "tests/browser/tour"


def sign_in_there(tab, subject):
    tab("input[name=sub]").fill(subject)
    tab.page.get_by_role("button", name="Authorize").click()


def test_a_learner_signs_in_through_the_provider_and_another_connects_it(new_tab, tmp_path):
    def open_tab():
        # To the browser, localhost and the provider's 127.0.0.1 are different sites.
        return new_tab(base_url=f"http://localhost:{server.port}")

    with providers.running() as provider, Server(tmp_path / "data", LESSONS, **provider.settings) as server:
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


def test_an_outsider_is_told_why_and_a_learner_finds_their_work_by_every_way_in(new_tab, tmp_path):
    def leave(tab):
        tab.page.get_by_role("link", name="Continue with 127.0.0.1").click()

    def expect_work(tab):
        tab.arrive(f"{site}{CODE_STEP}")
        expect(tab(".menu .name")).to_have_text("ada")
        assert tab.code() == "print('mine')"

    with strict_provider.running() as provider:
        server = Server(tmp_path / "data", LESSONS, sign_up=False, oidc_domains="example.edu")
        site = f"http://localhost:{server.port}"
        server.configure(**provider.register(callback=f"{site}/oidc/callback"))
        with server:
            provider.arrange(userinfo={"email": f"{'long' * 15}@example.com", "email_verified": True})
            outsider = new_tab(base_url=site, viewport={"width": 360, "height": 640}).open("/oidc/signin")
            sign_in_there(outsider, "1002")
            expect(outsider("[role=alert]")).to_contain_text("do not get an account here")
            assert list(outsider.faults()) == []
            outsider.page.goto("about:blank")

            provider.arrange(userinfo={"email": "ada@example.edu", "email_verified": True})
            first = new_tab(base_url=site).open(CODE_STEP)
            first.write("print('mine')")
            first.saved()
            second = new_tab(beside=first)
            for tab in (first, second):
                leave(tab.open(f"/signin?next={CODE_STEP}"))
                tab("input[name=sub]").wait_for()
            for tab in (first, second):
                sign_in_there(tab, "1001")
                expect_work(tab)
            expect(second("#notices")).to_contain_text("You are already signed in as ada.")
            second.page.goto("about:blank")

            first.requests_may_fail = True  # the provider refuses to show its own finished form
            first.page.go_back()
            first.page.go_back()
            leave(first)
            expect_work(first)

            for command in ("disable", "enable"):
                subprocess.run([RUNG, "user", command, "ada", "--data", server.data], check=True)
            first.page.reload()
            leave(first)
            expect_work(first)
            first.page.goto("about:blank")
