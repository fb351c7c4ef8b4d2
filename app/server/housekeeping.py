"""Deletes expired and abandoned rows. Every web process does this, and any number may do it at once."""

import logging
import threading
import time
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, and_, delete, exists, select
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import InstrumentedAttribute

from app.accounts.models import Learner, Link, SentForm, SignIn
from app.checking.store import StoredResult
from app.grading.models import Regrade
from app.progress.models import Draft, KeptText, QuotaWindow, Reveal, Submission
from app.settings import Settings
from app.storage.database import Database, now

log = logging.getLogger(__name__)

_PERIOD_SECONDS = 3600
_ENDED_SIGN_INS = timedelta(days=7)
_SENT_FORMS = timedelta(days=7)
_REGRADES = timedelta(weeks=4)
# A stored result's key does not tell whether a lesson still needs it. If one does, the result is computed again.
_STORED_RESULTS = timedelta(days=30)
# After each batch, housekeeping pauses this many times as long as the batch took, so that learners' writes get through.
_PAUSE_FACTOR = 4


@dataclass(frozen=True)
class _Cleanup:
    """Says which rows of one table are deleted."""

    key: InstrumentedAttribute[Any]
    stale: ColumnElement[bool]
    batch: int
    """How many rows one transaction deletes. It is small where each deletion cascades to many other rows."""


def start(database: Database, settings: Settings) -> None:
    """Sweeps now and then every hour, for as long as the process lives. Call it after any fork."""
    threading.Thread(target=_sweep_periodically, args=(database, settings), name="housekeeping", daemon=True).start()


def sweep(database: Database, settings: Settings) -> None:
    """Deletes the stale rows of every table. A failure is logged, and that table is left for the next sweep."""
    for cleanup in _cleanups(settings):
        table = cleanup.key.class_.__tablename__
        try:
            if count := _clear(database, cleanup):
                log.info("Housekeeping cleared %d from %s.", count, table)
        except (SQLAlchemyError, OSError) as error:
            log.warning("Housekeeping could not clear %s: %s", table, getattr(error, "orig", error))


def _sweep_periodically(database: Database, settings: Settings) -> None:
    while True:
        sweep(database, settings)
        time.sleep(_PERIOD_SECONDS)


def _cleanups(settings: Settings) -> list[_Cleanup]:
    return [
        _Cleanup(Learner.id, _abandoned_guest(settings.guest_days), batch=5),
        _Cleanup(SignIn.token_hash, SignIn.expires_at < now() - _ENDED_SIGN_INS, batch=200),
        _Cleanup(Link.learner_id, Link.expires_at < now(), batch=200),
        # A regrade's proposals are deleted with it in one transaction, or somebody could apply the half that was left.
        _Cleanup(Regrade.id, Regrade.started_at < now() - _REGRADES, batch=1),
        _Cleanup(SentForm.key, SentForm.at < now() - _SENT_FORMS, batch=200),
        _Cleanup(QuotaWindow.key, QuotaWindow.ends_at < now(), batch=200),
        _Cleanup(StoredResult.key, StoredResult.stored_at < now() - _STORED_RESULTS, batch=50),
    ]


def _abandoned_guest(days: float) -> ColumnElement[bool]:
    since = now() - timedelta(days=min(days, 36500))  # an operator may write "for ever" as a very large number
    times = (Submission.arrived_at, Draft.saved_at, KeptText.saved_at, Reveal.at)
    quiet = (~exists().where(at.class_.learner_id == Learner.id, at >= since) for at in times)
    return and_(Learner.username.is_(None), Learner.created_at < since, *quiet)


def _clear(database: Database, cleanup: _Cleanup) -> int:
    with database.read() as connection:  # the search holds up no writer
        keys = connection.scalars(select(cleanup.key).where(cleanup.stale)).all()
    count = 0
    for first in range(0, len(keys), cleanup.batch):
        began = time.monotonic()
        batch = select(cleanup.key).where(cleanup.key.in_(keys[first : first + cleanup.batch]))
        with database.write() as connection:
            # A locked row is being written to, or deleted by another node, so it is skipped. The other rows are tested
            # again once they are locked, because a guest may have come back since the search.
            ours = connection.scalars(batch.with_for_update(skip_locked=True)).all()
            count += connection.execute(delete(cleanup.key.class_).where(cleanup.key.in_(ours), cleanup.stale)).rowcount
        time.sleep(_PAUSE_FACTOR * (time.monotonic() - began))
    return count
