"""A column that holds a message."""

import json

from sqlalchemy import Dialect, String, TypeDecorator

from app.text.messages import Message, verbatim


class StoredMessage(TypeDecorator[Message]):
    """A message's id and parameters as JSON, so that each reader can get it in their own language.

    A bare JSON string is a text that has no id. The column is text, because PostgreSQL cannot compare its JSON type.
    """

    impl = String
    cache_ok = True

    def process_bind_param(self, value: Message | None, dialect: Dialect) -> str | None:
        return None if value is None else json.dumps(value.as_json(), ensure_ascii=False, separators=(",", ":"))

    def process_result_value(self, value: str | None, dialect: Dialect) -> Message | None:
        if value is None:
            return None
        stored = json.loads(value)
        return verbatim(stored) if isinstance(stored, str) else Message.from_json(stored)
