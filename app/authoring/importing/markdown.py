"""Fits a notebook's Markdown to Rung: headings, images, links, formulas and other tools' additions."""

import base64
import html
import posixpath
import re
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt

from app.authoring.importing.assets import Assets, RefusedFileError
from app.authoring.importing.notebook import Cell, tidy
from app.authoring.importing.report import Report, Topic
from app.authoring.importing.source import fenced
from app.catalog import prose
from app.catalog.files import IMAGE_SUFFIXES

_PARSER = MarkdownIt("commonmark")
_CODE = re.compile(r"^[ >]*(`{3,}|~{3,})[^`\n]*\n(?s:.*?)(?:^[ >]*\1 *$|\Z)|(`+)[^`\n]+\2", re.MULTILINE)
_TARGET = r"""\(\s*(?:<(?P<spaced>[^>\n]*)>|(?P<target>(?:[^()\n]|\([^()\n]*\))*?))(?:\s+["'][^\n]*?["'])?\s*\)"""
_IMAGE = re.compile(rf"!\[(?P<label>[^\]]{{0,1000}})\]{_TARGET}")
_LINK = re.compile(rf"(?<![!\\])\[(?P<label>(?:[^\[\]]|\[[^\[\]]*\]){{0,1000}})\]{_TARGET}")
_DEFINITION = re.compile(r"^ {0,3}\[(?P<name>[^\]\n]+)\]: *(?P<target>\S+)( +[\"'(].*)? *$\n?", re.MULTILINE)
_DIRECTIVE = re.compile(r"^(`{3,}|:{3,}) ?\{([\w-]+)\} *(.*)\n((?s:.*?))^\1 *$", re.MULTILINE)
_ENVIRONMENT = re.compile(r"\$\$.*?\$\$|^\\begin\{(equation|align|eqnarray|gather)(\*?)\}.*?\\end\{\1\2\}", re.S | re.M)
_LABELS_AND_ROLES = re.compile(r"^\([\w:-]+\)= *$|\{[\w:]+\}(?=\0)", re.MULTILINE)
_ON_THE_WEB = re.compile(r"https?://[^/\s]|mailto:", re.IGNORECASE)
_WRAPPERS = re.compile(r"</?(div|center|font|section|big|nobr)\b[^>]*>", re.IGNORECASE)


def sections(markdown: str) -> list[tuple[int, str, str]]:
    """Splits Markdown into each section's level, heading and text. Text before the first heading has level 0."""
    lines, tokens = markdown.split("\n"), _PARSER.parse(markdown)
    parts, level, heading, start = [], 0, "", 0
    for token, inline in pairwise(tokens):
        # A title is plain text, so a heading with more in it stays in the text.
        if token.type == "heading_open" and token.level == 0 and token.map and not re.search(r"!\[|\$", inline.content):
            parts.append((level, heading, tidy("\n".join(lines[start : token.map[0]]))))
            words = (child.content for child in inline.children or () if child.type in ("text", "code_inline"))
            level, heading, start = int(token.tag[1]), " ".join("".join(words).split()), token.map[1]
    parts.append((level, heading, tidy("\n".join(lines[start:]))))
    return [part for part in parts if part[1] or part[2]]


@dataclass(frozen=True)
class MarkdownAdapter:
    """Rewrites the Markdown of one cell so that it works in a lesson."""

    cell: Cell
    assets: Assets
    report: Report
    page_of: Callable[[str], str | None]
    """Takes another notebook's relative path, and returns the address of the lesson that is made from it."""

    def adapt(self, markdown: str) -> str:
        text = self._without_directives(markdown)
        spans: list[str] = []

        def set_aside(found: re.Match[str]) -> str:
            spans.append(found[0])
            return f"\0{len(spans) - 1}\0"

        # Code must stay as it is, so it is replaced by placeholders until the end.
        text = _CODE.sub(set_aside, text)
        text = _inline_references(_LABELS_AND_ROLES.sub("", text))
        text = self._html(_IMAGE.sub(lambda found: self._image(found["label"], _target(found)), text))
        text = _ENVIRONMENT.sub(lambda found: f"$$\n{found[0]}\n$$" if found[1] else found[0], text)
        text = _LINK.sub(self._link, text)
        text = re.sub(r"\n\s*\n", "\n\n", text)
        text = re.sub(r"\0(\d+)\0", lambda found: spans[int(found[1])], text)
        return tidy(self._renderable(text))

    def _note(self, topic: Topic, message: str) -> None:
        self.report.note(self.cell.number, topic, message)

    def _without_directives(self, text: str) -> str:
        """Replaces Jupyter Book's fenced directives with ordinary Markdown."""

        def replaced(found: re.Match[str]) -> str:
            _, name, argument, body = found.groups()
            options = dict(re.findall(r"^:([\w-]+): *(.*)", body, re.MULTILINE))
            body = tidy(re.sub(r"\A\s*---\n(?s:.*?)\n---\n|^:[\w-]+:.*\n", "", body, flags=re.MULTILINE))
            if name in ("image", "figure"):
                return f"![{options.get('alt') or ' '.join(body.split())}](<{argument.strip()}>)\n\n{body}"
            if name in ("code", "code-block", "code-cell", "mermaid"):
                return fenced(body, argument.strip())
            if name == "math":
                return f"$$\n{body}\n$$"
            if name in ("index", "contents", "toctree", "tableofcontents", "bibliography"):
                self._note(Topic.LEFT_OUT, f"Jupyter Book's `{name}` directive has no meaning in a lesson.")
                return ""
            quoted = tidy(f"**{argument.strip() or name.capitalize()}**\n\n{self._without_directives(body)}")
            return "\n".join(f"> {line}".rstrip() for line in quoted.split("\n"))

        return _DIRECTIVE.sub(replaced, text)

    def _html(self, text: str) -> str:
        text, count = re.subn(
            r"<(script|style|iframe|video|audio|svg)\b.*?</\1>", self._embedded, text, flags=re.I | re.S
        )
        if count:
            self._note(Topic.SCRIPT, "a script, style or embedded player is left out of the text.")
        text, count = re.subn(r"<!--.*?-->\n?", "", text, flags=re.DOTALL)
        if count:
            self._note(Topic.LEFT_OUT, "an HTML comment is removed.")
        # Markdown and formulas are not read inside a block of HTML, and Rung drops the styles that boxes are for.
        text = re.sub(r"<div\b[^>]*>(.*?)</div>", lambda box: _unboxed(box[1]), text, flags=re.I | re.DOTALL)
        text = _WRAPPERS.sub("", text)
        text = re.sub(r"<(tt|code)>([^<`\n]+)</\1>", lambda code: self._code(code, text), text)
        text = re.sub(r"<(/?)tt>", r"<\1code>", text)
        text = re.sub(r"<img\b[^>]*>", lambda tag: self._image_tag(tag, text), text, flags=re.IGNORECASE)
        return re.sub(r"(<a\b[^>]*>)(?:((?:(?!<a\b).)*?)</a>)?", self._anchor, text, flags=re.IGNORECASE | re.DOTALL)

    @staticmethod
    def _embedded(found: re.Match[str]) -> str:
        address = _attribute(found[0], "src")
        return f"<{address}>" if found[1].lower() != "script" and _ON_THE_WEB.match(address) else ""

    @staticmethod
    def _code(found: re.Match[str], text: str) -> str:
        return found[0] if _in_html_block(text, found.start()) else f"`{html.unescape(found[2])}`"

    def _image_tag(self, tag: re.Match[str], text: str) -> str:
        written = self._image(_attribute(tag[0], "alt"), _attribute(tag[0], "src"))
        return _PARSER.renderInline(written) if _in_html_block(text, tag.start()) else written

    def _anchor(self, found: re.Match[str]) -> str:
        target, label = _attribute(found[1], "href"), found[2] or ""
        address = self._address(target) if target else None
        label = _LINK.sub(r"\g<label>", label)
        return f'<a href="{html.escape(address)}">{label}</a>' if address else label

    def _link(self, found: re.Match[str]) -> str:
        address, label = self._address(_target(found)), _LINK.sub(r"\g<label>", found["label"])
        return f"[{label}]({address.replace(' ', '%20')})" if address else label

    def _address(self, target: str) -> str | None:
        if _ON_THE_WEB.match(target):
            return target
        if target.startswith("www."):
            return f"https://{target}"
        if not (page := self.page_of(unquote(target.partition("#")[0]))):
            self._note(Topic.LEFT_OUT, f'the link to "{target[:80]}" would lead nowhere, so only its words are kept.')
        return page

    def _image(self, alt: str, source: str) -> str:
        name = "image" if source.startswith("data:") else unquote(source).removeprefix("attachment:").partition("?")[0]
        described = " ".join(re.sub(r"[\[\]]", "", alt).split())
        alt = described or re.sub(r"[\W_]+", " ", Path(name).stem).strip() or "image"
        if _ON_THE_WEB.match(source):
            self._note(Topic.NETWORK, f'the image "{source[:80]}" is on another site, so it becomes a link.')
            return f"[{alt}]({source.replace(' ', '%20')})"
        try:
            path = self.assets.add_image(*self._picture(name, source))
        except RefusedFileError as error:
            self._note(Topic.LEFT_OUT, f'the image "{name[:80]}" {error}.')
            return f"(Image: {alt})"
        if not described:
            self._note(Topic.REVIEW, f'the image "{path}" had no alt text, so its name stands in. Describe it.')
        return f"![{alt}]({path})"

    def _picture(self, name: str, source: str) -> tuple[str, bytes]:
        bundle: object = self.cell.attachments.get(name) if source.startswith("attachment:") else None
        if inline := re.fullmatch(r"data:([\w/+]+);base64,(.*)", source, re.DOTALL):
            bundle = {inline[1]: inline[2]}
        if not isinstance(bundle, Mapping):
            if not name.lower().endswith(IMAGE_SUFFIXES):
                raise RefusedFileError("is not of a kind that lessons show")
            return name, self.assets.read(name)
        for kind, encoded in bundle.items():
            suffix = "." + kind.removeprefix("image/").removesuffix("+xml")
            if suffix in IMAGE_SUFFIXES and isinstance(encoded, str):
                try:
                    content = encoded.encode() if "<svg" in encoded else base64.b64decode(encoded)
                except ValueError:
                    break
                return posixpath.splitext(name)[0] + suffix, content
        raise RefusedFileError("cannot be decoded")

    def _renderable(self, text: str) -> str:
        """Tries the text with the renderer of learners' pages, and shows as typed whatever that cannot render."""
        for formula in prose.Survey(text).bad_formulas:
            self._note(Topic.REVIEW, f"the formula ${formula[:60]}$ cannot be drawn, so it is shown as typed.")
            shown = f"`{' '.join(formula.split())}`".replace("\\", "\\\\")
            text = re.sub(rf"\$+\s*{re.escape(formula)}\s*\$+", shown, text)
        survey = prose.Survey(text)
        broken_links = [link for link in survey.links if not (_ON_THE_WEB.match(link) or link.startswith("/learn/"))]
        if broken_links or survey.bad_formulas or set(prose.images(text)) - set(self.assets.contents):
            self._note(Topic.REVIEW, "a link, image or formula could not be mended, so the text is shown as typed.")
            return fenced(text, "markdown")
        return text


def _target(found: re.Match[str]) -> str:
    return found["spaced"] or found["target"] or ""


def _attribute(tag: str, name: str) -> str:
    found = re.search(rf"""\s{name}\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", tag, re.IGNORECASE)
    return html.unescape("".join(found.groups(""))) if found else ""


def _unboxed(content: str) -> str:
    lines = textwrap.dedent(_WRAPPERS.sub("", content)).strip().split("\n")
    return "\n\n" + "\n".join(line if "<pre" in content else re.sub(r"^\s{4,}", "", line) for line in lines) + "\n\n"


def _in_html_block(text: str, position: int) -> bool:
    paragraph = text[:position].rpartition("\n\n")[2]
    return bool(re.search(r"^\s*</?(table|t[rdh]|p|[uo]l|li|h\d|figure|pre|details|br)\b", paragraph, re.I | re.M))


def _inline_references(text: str) -> str:
    """Turns reference links into inline ones.

    A cell may be cut into several steps, which would separate a link from its definition.
    """
    for found in list(_DEFINITION.finditer(text)):
        name, target = re.escape(found["name"]), found["target"].strip("<>")
        use = re.compile(rf"\[([^\[\]]+)\]\[{name}\]|\[({name})\](?:\[\])?(?![(:\[])", re.IGNORECASE)
        text = use.sub(lambda link, target=target: f"[{link[1] or link[2]}]({target})", text.replace(found[0], ""))  # type: ignore[misc]
    return text
