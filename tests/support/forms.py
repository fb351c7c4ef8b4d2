"""Forms as a browser finds them on a page."""

from dataclasses import dataclass, field
from html.parser import HTMLParser


@dataclass
class _Form:
    action: str
    fields: dict = field(default_factory=dict)
    """Each name has a list of values."""
    buttons: dict = field(default_factory=dict)
    """Each button's text leads to its attributes."""


class _Forms(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.found, self._options, self._button = [], None, None
        self.feed(response.text.partition("<main")[2])

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        is_ticked = attributes.get("type") not in ("checkbox", "radio") or "checked" in attributes
        if tag == "form":
            self.found.append(_Form(attributes.get("action") or ""))
        elif tag == "input" and "name" in attributes and is_ticked:
            self.found[-1].fields.setdefault(attributes["name"], []).append(attributes.get("value") or "")
        elif tag == "select":
            self._options = self.found[-1].fields[attributes["name"]] = []
        elif tag == "option" and self._options is not None and (not self._options or "selected" in attributes):
            self._options[:] = [attributes.get("value") or ""]
        elif tag == "button" and self.found:
            self._button = attributes

    def handle_data(self, data):
        if self._button is not None:
            self.found[-1].buttons.setdefault(data.strip(), self._button)
            self._button = None

    def handle_endtag(self, tag):
        if tag == "select":
            self._options = None


def fields_of(response, action=""):
    """What the page's form would send as it stands. `action` is the end of its address, if it names one."""
    form = next(form for form in _Forms(response).found if form.action.endswith(action) and "search" not in form.fields)
    return {name: values[-1] for name, values in form.fields.items()}


def press(browser, response, text, status=303, **changes):
    """Sends the form of the button that has this text."""
    forms = [form for form in _Forms(response).found if text in form.buttons]
    assert forms, f"the page has no button {text!r}"
    form, button = forms[0], forms[0].buttons[text]
    pressed = {button["name"]: button.get("value") or ""} if "name" in button else {}
    path = button.get("formaction") or form.action or response.request.path
    reply = browser.client.post(path, data=form.fields | pressed | changes)
    assert reply.status_code == status, reply.text.partition("<main")[2][:3000]
    return reply
