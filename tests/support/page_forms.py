"""Reads a form from a page, to send what a browser would."""

from bs4 import BeautifulSoup


def fields_of(response, button):
    """Gives the address and the fields that pressing the button with this text sends."""
    pressed = BeautifulSoup(response.text, "html.parser").find("button", string=button)
    assert pressed, f"the page has no button {button!r}"
    form, fields = pressed.find_parent("form"), {}
    for control in [*form.select("input[name], select[name]"), pressed]:
        is_off = control.get("type") in ("checkbox", "radio") and not control.has_attr("checked")
        if control.get("name") and not is_off:
            chosen = control.select_one("[selected]") or control.option or control
            fields.setdefault(control["name"], []).append(chosen.get("value", ""))
    return pressed.get("formaction") or form.get("action") or response.request.path, fields


def press(browser, response, button, status=303, **changes):
    path, fields = fields_of(response, button)
    reply = browser.client.post(path, data={**fields, **changes})
    assert reply.status_code == status, reply.text.partition("<main")[2][:3000]
    return reply
