"""The results of authors' programs (solutions, mistakes, figures), computed on first use and then stored.

Learners' code never comes here: it is run every time.
"""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Protocol
from weakref import WeakValueDictionary

from pydantic import TypeAdapter

from sandbox.client import Runner
from sandbox.protocol import Caller, Job, RunResult

_JOB = TypeAdapter(Job)
_RESULT = TypeAdapter(RunResult)
_REMEMBERED_BYTES = 32 * 1024 * 1024  # three cases with the largest plots


class Store(Protocol):
    def get(self, key: str) -> str | None: ...
    def put(self, key: str, result: str) -> None: ...


Vetting = Callable[[RunResult, Callable[[Job], RunResult]], None]
"""Gets a fresh result and a way to make more runs. Raises if the result is not fit to keep."""


class AuthorsResults:
    """The results that are known: the recent ones in memory, and all of them in the store. All threads share one."""

    def __init__(self, store: Store | None = None) -> None:
        self._store = store
        self._recent: OrderedDict[str, tuple[RunResult, int]] = OrderedDict()
        self._recent_bytes = 0
        self._recent_lock = threading.Lock()
        # A whole class may ask for one result at once, and only one of them computes it.
        self._computing = WeakValueDictionary[str, threading.Lock]()

    def get(self, key: str, compute: Callable[[], RunResult]) -> RunResult:
        if result := self._recall(key):
            return result
        with self._recent_lock:
            computing = self._computing.setdefault(key, threading.Lock())
        with computing:
            if result := self._recall(key):
                return result
            if stored := self._store and self._store.get(key):
                result = _RESULT.validate_json(stored)
            else:
                result = compute()
                stored = _RESULT.dump_json(result).decode()
                if self._store:
                    self._store.put(key, stored)
            self._remember(key, result, len(stored))
            return result

    def _recall(self, key: str) -> RunResult | None:
        with self._recent_lock:
            if key not in self._recent:
                return None
            self._recent.move_to_end(key)
            return self._recent[key][0]

    def _remember(self, key: str, result: RunResult, size: int) -> None:
        with self._recent_lock:
            self._recent[key] = (result, size)
            self._recent_bytes += size
            while self._recent_bytes > _REMEMBERED_BYTES:
                self._recent_bytes -= self._recent.popitem(last=False)[1][1]


@dataclass(frozen=True)
class Oracle:
    """Gives the results that authors' programs have on this runner."""

    runner: Runner
    known: AuthorsResults = field(default_factory=AuthorsResults)

    def result(self, job: Job, caller: Caller, vet: Vetting | None = None, standard: str = "") -> RunResult:
        """`standard` names what `vet` demands: a result that met one standard does not stand in for another."""

        def compute() -> RunResult:
            urgent = replace(caller, background=False)  # learners may be waiting for this result
            result = self.runner.run(job, urgent)
            if vet:
                vet(result, lambda again: self.runner.run(again, urgent))
            return result

        key = hashlib.sha256(f"{self.runner.fingerprint} {standard}".encode() + _JOB.dump_json(job)).hexdigest()
        return self.known.get(key, compute)
