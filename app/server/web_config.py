"""What the supervisor tells the gunicorn process, on its stdin."""

from pydantic import BaseModel


class WebConfig(BaseModel):
    settings: dict[str, object]
    listener: int
    runner_address: str
    runner_token: str
    parent: int
    preview: bool
