"""The gettext calls of templates. A message's own text is HTML, and its parameters are escaped."""

import functools
from gettext import NullTranslations

from jinja2 import Environment
from markupsafe import Markup

_ENGLISH = NullTranslations()


def install(environment: Environment) -> None:
    """The filter `cached` makes a macro word each of its texts only once, which pays in a long loop."""
    environment.add_extension("jinja2.ext.i18n")
    environment.newstyle_gettext = True  # type: ignore[attr-defined]
    environment.policies["ext.i18n.trimmed"] = True
    environment.globals.update(_=_gettext, gettext=_gettext, ngettext=_ngettext)
    environment.filters["cached"] = functools.cache


def _gettext(text: str, /, **parameters: object) -> Markup:
    return Markup(_ENGLISH.gettext(text)) % parameters if parameters else _without_parameters(text)


@functools.lru_cache(maxsize=2048)
def _without_parameters(text: str) -> Markup:
    return Markup(_ENGLISH.gettext(text)) % {}


def _ngettext(singular: str, plural: str, count: float, /, **parameters: object) -> Markup:
    """The count is the parameter `%(count)s`. Catalogues know only whole numbers, so a fraction takes the form of 2."""
    text = _ENGLISH.ngettext(singular, plural, 2 if count % 1 else int(count))
    return Markup(text) % (parameters | {"count": f"{count:,}"})
