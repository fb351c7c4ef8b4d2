"""Keeps all the runs of one check on one version of Python and the libraries.

Behind one address there may be several runners, and during an upgrade their libraries differ. A result from one must
never be judged against a result from another.
"""

import contextlib
import secrets
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from sandbox.client import OtherVersionError, RunnerClient
from sandbox.protocol import Caller, Job, JobCancelledError, RunnerError, RunResult

_T = TypeVar("_T")


class PinnedRunner:
    """Sends jobs only to the first version of the runner that it meets. Make one for each check."""

    def __init__(self, client: RunnerClient) -> None:
        self._client = client
        self._fingerprint: str | None = None
        self._request = secrets.token_hex(8)
        self._last_caller: Caller | None = None
        self._is_cancelled = False

    def cancel(self) -> None:
        """Ends the job that is under way, and refuses later ones. Any thread may call this."""
        self._is_cancelled = True
        if self._last_caller:
            with contextlib.suppress(RunnerError):
                self._client.cancel(self._last_caller)

    def run(self, job: Job, caller: Caller) -> RunResult:
        self._last_caller = caller = replace(caller, request=self._request)
        if self._is_cancelled:
            raise JobCancelledError
        result, self._fingerprint = self._client.run_on(self._fingerprint, job, caller)
        return result

    @property
    def fingerprint(self) -> str:
        self._fingerprint = self._fingerprint or self._client.fingerprint
        return self._fingerprint

    def on_one_version(self, work: Callable[[], _T]) -> _T:
        """Calls `work`, and calls it again if it meets another version. So `work` must only run code and compare."""
        try:
            return work()
        except OtherVersionError as error:
            self._fingerprint = error.fingerprint
            return work()
