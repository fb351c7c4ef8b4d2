"""Takes the scheme, the host and the client's address from a proxy's headers, as far as they can be believed."""

import logging
from collections.abc import Iterable
from ipaddress import ip_address
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.middleware.proxy_fix import ProxyFix

from app.settings import Settings

log = logging.getLogger(__name__)


class BehindProxies:
    def __init__(self, app: WSGIApplication, settings: Settings) -> None:
        self._trusted = settings.trusted_proxies
        self._from_proxy = ProxyFix(app, x_for=settings.proxies, x_proto=1, x_host=1)
        # A client that lies about the scheme only spoils its own cookie and links, so that header is taken from anyone.
        self._from_untrusted = ProxyFix(app, x_for=0, x_proto=1)
        self._warned = False

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        peer = ip_address(environ["REMOTE_ADDR"])
        if any(peer in network for network in self._trusted):
            return self._from_proxy(environ, start_response)
        if "HTTP_X_FORWARDED_FOR" in environ and not self._warned:
            self._warned = True
            log.warning("X-Forwarded-For from %s is ignored. If that is your proxy, set RUNG_TRUSTED_PROXIES.", peer)
        return self._from_untrusted(environ, start_response)
