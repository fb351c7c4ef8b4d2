"""Makes the parts of the docs that come from the product itself."""

from pathlib import Path

from playwright.sync_api import sync_playwright

from app.authoring.schema import reference
from app.cli.common import throwaway_data
from tests.support import chromium
from tests.support.server import Server

_REFERENCE_HEADING = "## Keys\n"
_ANSWER = """table = distance_table(customers, centres)
labels = table.argmin(axis=1)
print(np.bincount(labels))"""


def update_reference(page: Path) -> None:
    written_by_hand = page.read_text().partition(_REFERENCE_HEADING)[0]
    page.write_text(f"{written_by_hand}{_REFERENCE_HEADING}\n{reference()}")


def take_screenshot(picture: Path) -> None:
    with throwaway_data() as folder, Server(folder / "data") as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium.program())
        page = browser.new_page(viewport={"width": 1280, "height": 760})
        page.goto(f"{server.url}/learn/clustering/k-means-by-hand/assign")
        page.wait_for_selector("body[data-ready]")
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(_ANSWER)
        page.keyboard.press("Control+Enter")
        page.wait_for_selector(".diff")
        page.wait_for_selector("text=Saved")
        page.screenshot(path=picture)
        browser.close()


if __name__ == "__main__":
    update_reference(Path("docs/lesson-format.md"))
    take_screenshot(Path("docs/screenshot.png"))
