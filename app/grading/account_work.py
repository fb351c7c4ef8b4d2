"""What becomes of a learner's work and grades when their account changes."""

from dataclasses import dataclass

from sqlalchemy import Connection

from app.catalog.catalog import Catalog
from app.grading import former_students, sittings
from app.progress import transfer


@dataclass(frozen=True)
class AccountWork:
    """The `WorkKeeper` that `Accounts` is given."""

    catalog: Catalog

    def hand_over(self, connection: Connection, guest_id: int, account_id: int) -> None:
        if transfer.hand_over(connection, guest_id, account_id):
            sittings.take_in_practice(connection, self.catalog, account_id)

    def before_deletion(self, connection: Connection, account_id: int) -> None:
        former_students.keep_grades(connection, self.catalog, account_id)
