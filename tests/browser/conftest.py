import itertools
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from app.settings import paths
from tests.browser.pages import PATIENCE_MS, Tab
from tests.support.chromium import environment_with_wide_font, program
from tests.support.server import Server

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def browser(request, tmp_path_factory):
    environment = environment_with_wide_font(tmp_path_factory.mktemp("fonts"))
    with sync_playwright() as playwright:
        if request.config.getoption("--firefox"):
            # This channel drives an ordinary Firefox, through WebDriver BiDi.
            firefox = shutil.which("firefox-esr") or "firefox"
            with_a_mouse = {"ui.primaryPointerCapabilities": 6, "ui.allPointerCapabilities": 6}
            browser = playwright.firefox.launch(
                channel="moz-firefox", executable_path=firefox, env=environment, firefox_user_prefs=with_a_mouse
            )
        else:
            arguments = ["--disable-background-networking", "--disable-gpu"]
            browser = playwright.chromium.launch(executable_path=program(), args=arguments, env=environment)
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    """The shipped courses, and the course `tour`, which has a step of every kind."""
    folder = tmp_path_factory.mktemp("site")
    shutil.copytree(paths.LESSONS, folder / "lessons")
    shutil.copytree(paths.PACKAGE.parent / "tests/browser/tour", folder / "lessons/tour")
    with Server(folder / "data", folder / "lessons") as server:
        yield server


@pytest.fixture
def write_lesson(server):
    """Writes the lesson `own/lesson`, which lasts for one test."""
    folder = server.data.with_name("lessons") / "own"
    folder.mkdir()

    def write_lesson(text):
        (folder / "new").write_text(text)
        (folder / "new").replace(folder / "1-lesson.yaml")

    yield write_lesson
    shutil.rmtree(folder)


@pytest.fixture
def new_tab(browser, server):
    """A tab in a new browser, or beside another tab. Any error in its console fails the test."""
    tabs = []

    def new_tab(beside=None, **options):
        context = beside.page.context if beside else browser.new_context(**{"base_url": server.url, **options})
        tabs.append(Tab(context.new_page()))
        return tabs[-1]

    yield new_tab
    for tab in tabs:
        tab.page.context.close()
    assert [error for tab in tabs for error in tab.errors] == []


@pytest.fixture
def tab(new_tab):
    return new_tab()


@pytest.fixture
def username(numbers=itertools.count()):  # noqa: B008
    return f"learner{next(numbers)}"
