"""Keeps the oracle's results in the database, where they outlast a restart and serve every web process."""

from datetime import datetime

from sqlalchemy import Text, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Mapped, mapped_column

from app.storage.database import Database, Model, now


class StoredResult(Model):
    __tablename__ = "stored_results"

    key: Mapped[str] = mapped_column(primary_key=True)
    result: Mapped[str] = mapped_column(Text)
    stored_at: Mapped[datetime]


class DatabaseStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, key: str) -> str | None:
        with self._database.read() as connection:
            return connection.scalar(select(StoredResult.result).where(StoredResult.key == key))

    def put(self, key: str, result: str) -> None:
        insert = sqlite.insert(StoredResult) if self._database.is_sqlite else postgresql.insert(StoredResult)
        with self._database.write() as connection:
            connection.execute(insert.values(key=key, result=result, stored_at=now()).on_conflict_do_nothing())
