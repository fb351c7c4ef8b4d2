"""Forms as a browser finds them on a page."""

from html.parser import HTMLParser


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.found = []

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "form":
            self.found.append((attributes.get("action"), {}))
        is_ticked = attributes.get("type") not in ("checkbox", "radio") or "checked" in attributes
        if tag == "input" and "name" in attributes and is_ticked:
            self.found[-1][1][attributes["name"]] = attributes.get("value") or ""


def fields_of(response, action=None):
    """What the page's form would send as it stands. `action` is the end of its address, if it names one."""
    parser = _Forms()
    parser.feed(response.text.partition("<main")[2])
    return next(fields for its, fields in parser.found if (its or "").endswith(action or "") and "search" not in fields)
