"""A browser tab, driven as a learner would drive it."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.server import PASSWORD

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], "resultTypes": ["violations"]}
CODE_STEP = "/learn/tour/kinds/double"
PATIENCE_MS = 60_000


class Tab:
    def __init__(self, page):
        self.page, self.keys = page, page.keyboard
        page.set_default_timeout(PATIENCE_MS)
        self.errors = []
        self.requests_may_fail = False
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._on_console)

    def _on_console(self, message):
        if message.type == "error" and not (self.requests_may_fail and "Failed to load resource" in message.text):
            self.errors.append(message.text)

    def __call__(self, selector):
        return self.page.locator(selector)

    def open(self, path):
        self.page.goto(path)
        return self.arrive()

    def arrive(self, pattern="**"):
        self.page.wait_for_url(pattern)
        if self(".step").count():
            self.page.wait_for_selector("body[data-ready]")
        return self

    def sideways(self):
        return self.page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")

    def faults(self):
        """What keeps the page, as it is now, from being usable by all."""
        for violation in Axe().run(self.page, options=WCAG).response["violations"]:
            yield self.page.url, violation["id"], [node["html"][:120] for node in violation["nodes"][:2]]
        if self.sideways():
            yield self.page.url, "scrolls sideways"

    def tab_to(self, selector):
        """Moves the focus with the keyboard alone."""
        self.page.bring_to_front()  # Firefox moves it only in the tab that is shown
        self(selector).filter(visible=True).first.wait_for()
        for _ in range(80):
            if self(selector).evaluate_all("all => all.includes(document.activeElement)"):
                return
            if self(".cm-focused").count():
                self.keys.press("Escape")
                self.keys.press("Escape")
            self.keys.press("Tab")
        raise AssertionError(f"the keyboard cannot reach {selector}")

    def activate(self, selector):
        self.tab_to(selector)
        self.keys.press("Enter")

    def write(self, code, editor=0):
        """Replaces the learner's lines."""
        self(".cm-content").nth(editor).focus()
        self.keys.press("Control+a")
        self.keys.insert_text(code)

    def code(self):
        return "\n".join(self(".cm-line:not(.locked)").all_text_contents())

    def check(self, verdict):
        self.keys.press("Control+Enter")
        expect(self("[role=status] > .verdict")).to_contain_text(verdict)

    def saved(self):
        expect(self("[data-saved]")).to_have_text("Saved")

    def submit_credentials(self, username):
        self.tab_to("[name=username]")
        self.keys.type(username)
        self.keys.press("Tab")
        self.keys.type(f"{PASSWORD}\n")
        expect(self(".menu .name")).to_have_text(username)
        return self.arrive()

    def sign_up(self, username):
        return self.open("/signup").submit_credentials(username)

    def sign_in(self, username):
        return self.open("/signin").submit_credentials(username)

    def sign_out(self):
        for control in (".menu summary", "[data-sign-out] button"):
            if self.page.context.browser.browser_type.name == "firefox":
                self(control).click()  # with several tabs open, Enter from the driver does not open the menu
            else:
                self.activate(control)
        expect(self.page.get_by_role("link", name="Sign in")).to_be_visible()
