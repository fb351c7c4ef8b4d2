"""The long-lived objects that every request shares."""

from dataclasses import dataclass

from flask import current_app

from app.catalog.catalog import Catalog
from app.checking.oracle import AuthorsResults
from app.settings import Settings
from app.storage.database import Database
from app.web.waiting import WaitingRoom
from sandbox.client import RunnerClient


@dataclass(frozen=True)
class Services:
    settings: Settings
    secret: bytes
    database: Database
    catalog: Catalog
    runner: RunnerClient
    authors_results: AuthorsResults
    waiting_room: WaitingRoom
    preview: bool = False
    """An author is trying their own lessons, and may see everything."""


def services() -> Services:
    current: Services = current_app.extensions["rung"]
    return current
