"""Every setting, read from environment variables that start with RUNG_."""

import os
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, FilePath, IPvAnyNetwork, PositiveFloat, PositiveInt, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from app.settings import paths
from app.settings.lists import Domains, Names, Values, split_names
from sandbox.config import RunnerConfig
from sandbox.protocol import Limits


def _default_data() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "rung")


_Bind = Annotated[str, Field(pattern=r"^.*:\d{1,5}$")]
_Megabytes = Annotated[float, Field(gt=0, allow_inf_nan=False)]
_DATABASE_URL = r"^(sqlite:///.+|postgres(ql)?(\+psycopg)?://(.*@)?([^/:@?]*|\[[\da-fA-F:.]+\])(:\d{1,5})?([/?].*)?)$"
_LOOPBACK = (ip_network("127.0.0.0/8"), ip_network("::1"))


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="RUNG_", env_ignore_empty=True, frozen=True)

    data: Path = Field(default_factory=_default_data)
    lessons: Path = paths.LESSONS
    bind: _Bind = "127.0.0.1:8000"
    database_url: Annotated[str, Field(pattern=_DATABASE_URL)] | None = None
    secret_key: Annotated[str, Field(min_length=32)] | None = None
    guests: bool = True
    sign_up: bool = True
    sign_in_days: Annotated[float, Field(gt=0, le=365)] = 30
    guest_days: PositiveFloat = 90
    guest_mb: _Megabytes = 20
    account_mb: _Megabytes = 200
    address_mb_a_minute: _Megabytes = 40
    address_mb_a_day: _Megabytes = 5000
    oidc_issuer: str | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: str | None = None
    oidc_auth_method: Literal["client_secret_basic", "client_secret_post"] | None = None
    oidc_scopes: Names = ()
    oidc_domains: Domains = ()
    oidc_claim: str | None = None
    oidc_claim_values: Values = ()
    proxies: Annotated[int, Field(ge=0)] = 1
    trusted_proxies: Annotated[tuple[IPvAnyNetwork, ...], NoDecode, BeforeValidator(split_names)] = _LOOPBACK
    runner_url: Annotated[str, Field(pattern=r"^https?://([\w.-]+|\[[\da-fA-F:.]+\])(:\d{1,5})?/?$")] | None = None
    runner_token: Annotated[str, Field(pattern=r"^([A-Za-z0-9_+/=-]{32,})?$")] = ""
    runner_ca: FilePath | None = None
    runner_certificate: FilePath | None = None
    runner_key: FilePath | None = None
    metrics_bind: _Bind | None = None
    log_level: Literal["info", "warning", "error"] | None = None
    web_workers: PositiveInt = 1
    web_threads: Annotated[int, Field(ge=4)] = 2048
    slots: PositiveInt | None = None
    preload: Names = ()
    cpu_seconds: PositiveFloat = 5
    memory_mb: PositiveInt = 512
    most_cpu_seconds: PositiveFloat = 30
    most_memory_mb: PositiveInt = 2048

    @model_validator(mode="after")
    def _runner_has_token(self) -> Self:
        if self.runner_url and not self.runner_token:
            raise ValueError("RUNG_RUNNER_URL needs RUNG_RUNNER_TOKEN, the token that the runners were given")
        return self

    @model_validator(mode="after")
    def _tls_is_not_left_half_done(self) -> Self:
        if self.runner_ca and (self.runner_url or "").startswith("http:"):
            raise ValueError("RUNG_RUNNER_CA is set, but nothing is encrypted until RUNG_RUNNER_URL starts with https")
        if self.runner_key and not self.runner_certificate:
            raise ValueError("RUNG_RUNNER_KEY needs RUNG_RUNNER_CERTIFICATE, the certificate that goes with the key")
        return self

    @model_validator(mode="after")
    def _claim_has_values(self) -> Self:
        if bool(self.oidc_claim) != bool(self.oidc_claim_values):
            raise ValueError("Set RUNG_OIDC_CLAIM and RUNG_OIDC_CLAIM_VALUES together: a claim, and what it must hold")
        return self

    def limits(self, seconds: float | None = None, memory_mb: int | None = None) -> Limits:
        """The limits for a step that asks for these."""
        seconds = min(seconds, self.most_cpu_seconds) if seconds else self.cpu_seconds
        memory_mb = min(memory_mb, self.most_memory_mb) if memory_mb else self.memory_mb
        return Limits(cpu_seconds=seconds, wall_seconds=2 * seconds, memory_mb=memory_mb)

    def runner_config(self) -> RunnerConfig:
        # Installed, the shipped lessons lie among the libraries, inside our package.
        shipped = self.lessons.resolve().is_relative_to(paths.PACKAGE)
        courses = [] if shipped else [self.lessons, *(path for path in self.lessons.iterdir() if path.is_symlink())]
        key = self.runner_key or self.runner_certificate
        return RunnerConfig(
            folder=self.data / "sandbox",
            hidden=(paths.PACKAGE, paths.LESSONS),
            private=(self.data, *courses, *self._database_file(), *([key] if key else [])),
            preload=self.preload,
            slots=self.slots,
        )

    def _database_file(self) -> list[Path]:
        scheme, _, path = (self.database_url or "").partition(":///")
        return [Path(path)] if scheme.startswith("sqlite") else []
