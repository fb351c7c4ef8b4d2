"""A learner does things in a random order, and no text that they have typed may ever be gone.

Each move types a new word and deletes none, so every word has to stay on the server or in the browser's storage.
"""

import random

import pytest
from playwright.sync_api import expect

from tests.browser.accounts import expire_sign_ins, stored_code

MOVES = 45
LESSON = "title: Walk\nsteps: [{id: s%d, kind: code, starter: '# start', expected: '1', was: [%s]}]"
ADDRESS = "/learn/own/lesson/s0"


class Walk:
    def __init__(self, seed, new_tab, server, username, write_lesson):
        self.random = random.Random(seed)
        self.new_tab, self.server, self.username, self.write_lesson = new_tab, server, username, write_lesson
        self.words, self.done, self.renames, self.is_offline = [], [], 0, False
        write_lesson(LESSON % (0, ""))
        self.tabs = [new_tab().sign_up(username)]
        self.open(self.tabs[0])

    def open(self, tab):
        tab.requests_may_fail = True
        if "/signin" in tab.open(ADDRESS).page.url:
            tab.submit_credentials(self.username)

    def move(self):
        tab = self.random.choice(self.tabs)
        moves = [self.type] * 4 + [self.save, self.reset, self.toggle_network, self.expire, self.rename]
        moves += [self.close] * (len(self.tabs) > 1) + [self.choose] * 3 * tab("text=Compare both").count()
        if not self.is_offline:
            moves += [self.reload, self.sign_out] + [self.second_tab] * 2 * (len(self.tabs) < 3)
        move = self.random.choice(moves)
        self.done.append(f"{move.__name__} in tab {self.tabs.index(tab)}")
        move(tab)

    def type(self, tab):
        self.words.append(f"word{len(self.words):03}")
        tab(".cm-content").focus()
        tab.keys.press("Control+End")
        tab.keys.insert_text(f" {self.words[-1]}")
        expect(tab(".cm-content")).to_contain_text(self.words[-1])

    def save(self, tab):
        self.type(tab)
        expect(tab("[data-saved]")).not_to_be_empty()

    def reset(self, tab):
        tab("[data-reset]").click()
        expect(tab(".cm-content")).to_have_text("# start")

    def choose(self, tab):
        tab("text=Compare both").click()
        tab("dialog li button").nth(self.random.randrange(2)).click()

    def toggle_network(self, tab):
        self.is_offline = not self.is_offline
        tab.page.context.set_offline(self.is_offline)

    def expire(self, tab):
        expire_sign_ins(self.server, self.username)

    def rename(self, tab):
        self.renames += 1
        self.write_lesson(LESSON % (self.renames, ", ".join(f"s{number}" for number in range(self.renames))))

    def close(self, tab):
        self.tabs.remove(tab)
        tab.page.close()

    def reload(self, tab):
        self.open(tab)

    def second_tab(self, tab):
        self.tabs.append(self.new_tab(beside=tab))
        self.open(self.tabs[-1])

    def sign_out(self, tab):
        tab.sign_out()
        for each in self.tabs:
            each.page.wait_for_url(lambda url: "/learn/" not in url)
        assert self.missing() == []
        tab.open("/signin").submit_credentials(self.username)
        for each in self.tabs:
            self.open(each)

    def missing(self):
        # Text moves from the browser to the server, so the browser is read first.
        in_browser = "".join(tab.page.evaluate("JSON.stringify(localStorage)") for tab in self.tabs)
        kept = in_browser + stored_code(self.server, self.username)
        return [word for word in self.words if word not in kept]


@pytest.mark.parametrize("seed", range(3))
def test_no_text_is_gone_after_any_move(seed, new_tab, server, username, write_lesson):
    walk = Walk(seed, new_tab, server, username, write_lesson)
    for _ in range(MOVES):
        walk.move()
        assert walk.missing() == [], walk.done

    # In the end, the learner can get at all of it from another device.
    tab = walk.tabs[0]
    tab.page.context.set_offline(False)
    walk.open(tab)
    tab.sign_out()
    elsewhere = new_tab().sign_in(username).open(ADDRESS)
    elsewhere("[data-history]").click()
    elsewhere("dialog li").first.wait_for()
    shown = elsewhere.code() + elsewhere("dialog").text_content()
    assert [word for word in walk.words if word not in shown] == [], walk.done
