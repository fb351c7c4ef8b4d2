"""A message is one or more whole sentences with named parameters, and is never joined from fragments of English.

Write its text out in the call of `gettext` or `ngettext`, where Babel's extractor finds it.
"""

from collections.abc import Callable, Iterator, Mapping
from gettext import NullTranslations
from typing import Any, Self

Parameter = str | int
"""A text, which may itself be a message, or a count, which gets separators between its thousands."""

_ENGLISH = NullTranslations()


class Message(str):
    """As a string it is the English text, for logs and commands. It keeps all that another language needs."""

    id: str
    plural: str | None
    parameters: Mapping[str, Parameter]

    def __new__(cls, id: str, parameters: Mapping[str, Parameter], plural: str | None = None) -> Self:
        message = super().__new__(cls, _render(id, plural, parameters, _ENGLISH))
        message.id, message.plural, message.parameters = id, plural, parameters
        return message

    def __getnewargs__(self) -> Any:
        return self.id, self.parameters, self.plural

    def translated(self, translations: NullTranslations) -> str:
        return _render(self.id, self.plural, self.parameters, translations)

    def ids(self) -> Iterator[str]:
        """Its id and those of the messages in it. They say what is wrong, whatever the values and the language."""
        yield self.id
        for value in self.parameters.values():
            if isinstance(value, Message):
                yield from value.ids()

    def rewritten(self, change: Callable[[str], str]) -> Self:
        """With `change` applied to each of its parameters or, if it has none, to its whole text."""
        if not self.parameters:
            return type(self)(change(str(self)).replace("%", "%%"), {})
        parameters = {name: _rewritten(value, change) for name, value in self.parameters.items()}
        return type(self)(self.id, parameters, self.plural)

    def as_json(self) -> dict[str, Any]:
        parameters = {
            name: each.as_json() if isinstance(each, Message) else each for name, each in self.parameters.items()
        }
        return {"id": self.id, "parameters": parameters} | ({"plural": self.plural} if self.plural else {})

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        parameters = {
            name: cls.from_json(each) if isinstance(each, dict) else each for name, each in stored["parameters"].items()
        }
        return cls(stored["id"], parameters, stored.get("plural"))


def gettext(text: str, /, **parameters: Parameter) -> Message:
    """Parameters are written `%(name)s`, and a percent sign `%%`."""
    return Message(text, parameters)


def ngettext(singular: str, plural: str, count: int, /, **parameters: Parameter) -> Message:
    """The count is the parameter `%(count)s`."""
    return Message(singular, {"count": count, **parameters}, plural)


def verbatim(text: str) -> Message:
    """Words that are not ours to translate, such as an author's."""
    return Message(text.replace("%", "%%"), {})


def sentences(first: Message, *others: Message | None) -> Message:
    """One after the other, without those that are missing or empty."""
    for other in filter(None, others):
        first = gettext("%(first)s %(second)s", first=first, second=other)
    return first


def _rewritten(value: Parameter, change: Callable[[str], str]) -> Parameter:
    if isinstance(value, Message):
        return value.rewritten(change)
    return change(value) if isinstance(value, str) else value


def _render(id: str, plural: str | None, parameters: Mapping[str, Parameter], translations: NullTranslations) -> str:
    if not id:  # a catalogue keeps its own header under the empty id
        return ""
    text = translations.ngettext(id, plural, int(parameters["count"])) if plural else translations.gettext(id)
    return text % {name: _shown(value, translations) for name, value in parameters.items()}


def _shown(value: Parameter, translations: NullTranslations) -> str:
    if isinstance(value, Message):
        return str(value) if translations is _ENGLISH else value.translated(translations)
    return value if isinstance(value, str) else f"{value:,}"
