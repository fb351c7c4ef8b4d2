from playwright.sync_api import expect

from app.authoring.new import start_lesson
from tests.support.server import Server


def edit(path, old, new):
    """In one move, so that the server never reads half a file."""
    edited = path.with_name(".edited")
    edited.write_text(path.read_text().replace(old, new))
    edited.replace(path)


def test_preview_shows_the_hidden_side_of_a_step_and_follows_each_save(new_tab, tmp_path):
    lesson = start_lesson(tmp_path / "mine", "Means")[-1]
    preview = Server(tmp_path / "data")
    preview.command[1:] = ["preview", str(tmp_path / "mine")]
    with preview:
        tab = new_tab(base_url=preview.url).open("/learn/mine/means/mean")
        expect(tab(".authors")).to_contain_text("prices = [10.0, 1.5, 7.25, 3.0]")
        expect(tab(".authors")).to_contain_text("5.44")
        edit(lesson, "/ len(prices)", "/ len(prizes)")
        expect(tab(".authors")).to_contain_text("01-means.yaml:25: the code raises NameError")
        edit(lesson, "hints:", "hnits:")
        expect(tab("#notices")).to_contain_text('unknown key "hnits"')
        expect(tab("#notices")).to_contain_text("shows the last good version of 01-means.yaml")
        edit(lesson, "hnits:", "hints:")
        expect(tab(".file-problems")).to_have_count(0)
        lesson.with_name("02-new.yaml").write_text("titel: New")
        expect(tab("#notices")).to_contain_text("leaves out 02-new.yaml")
        tab.page.context.close()
    assert not (tmp_path / "data").exists()
