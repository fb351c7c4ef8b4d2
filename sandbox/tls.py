"""Sets up TLS between a runner and those who call it."""

import ssl
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Certificate:
    """A runner's PEM files. Without `key`, the key is in the chain's file."""

    chain: Path
    key: Path | None = None

    def server_context(self) -> ssl.SSLContext:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(self.chain, self.key, password="")  # or OpenSSL would ask for one
        except OSError as error:
            raise OSError(
                f"Cannot serve TLS with the certificate in {self.chain} and the key in {self.key or self.chain}: "
                f"{error.strerror}. Both must be PEM and belong together, and the key must have no password."
            ) from None
        return context


def client_context(authorities: Path | None) -> ssl.SSLContext:
    """Verifies a runner's certificate and name against the `authorities` in a PEM file, or else the system's."""
    try:
        return ssl.create_default_context(cafile=authorities)
    except OSError as error:
        raise OSError(f"Cannot read a PEM certificate from {authorities}: {error.strerror}.") from None
