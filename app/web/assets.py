"""Serves the static files, compressed, under an address that changes with them so that browsers keep them."""

import functools
import gzip
import hashlib
import mimetypes

from flask import Blueprint, Response, abort, request

from app.settings import paths

blueprint = Blueprint("assets", __name__)

_FOLDER = paths.PACKAGE / "static"
_STYLESHEET = "site.css"
_SHARED_STYLES = ("css/tokens.css", "css/base.css", "css/controls.css")


@functools.cache
def _files() -> dict[str, bytes]:
    found = {str(path.relative_to(_FOLDER)): path.read_bytes() for path in sorted(_FOLDER.rglob("*")) if path.is_file()}
    # One request instead of a dozen. The shared rules come first, so that the others can refine them.
    sheets = sorted((name for name in found if name.endswith(".css")), key=lambda name: name not in _SHARED_STYLES)
    return {**found, _STYLESHEET: b"\n".join(found[name] for name in sheets)}


@functools.cache
def _version() -> str:
    return hashlib.sha256(b"".join(_files().values())).hexdigest()[:10]


@functools.cache
def _compressed(name: str) -> bytes:
    return gzip.compress(_files()[name])


@blueprint.app_template_global()
def asset(name: str) -> str:
    return f"/static/{_version()}/{name}"


@blueprint.app_template_global()
def scripts_in(folder: str) -> list[str]:
    """For preloading: a browser would otherwise discover the imports one level at a time."""
    return [asset(name) for name in _files() if name.rpartition("/")[0] == folder and name.endswith(".js")]


@blueprint.get("/static/<version>/<path:name>")
def static_file(version: str, name: str) -> Response:
    if name not in _files():
        abort(404)
    response = Response(_files()[name], mimetype=mimetypes.guess_type(name)[0])
    if request.accept_encodings["gzip"]:
        response.set_data(_compressed(name))
        response.content_encoding = "gzip"
    response.vary.add("Accept-Encoding")
    if version == _version():  # a page from before an upgrade still gets an answer, but not one to keep
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
    return response
