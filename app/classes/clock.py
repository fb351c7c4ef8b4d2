"""Times in a class's time zone. All others here are in UTC, without a zone, as the database has them."""

import functools
import zoneinfo
from datetime import UTC, datetime

from app.storage.database import now
from app.text.messages import gettext
from app.text.refusals import InvalidError


@functools.cache
def zones() -> list[str]:
    return sorted(name for name in zoneinfo.available_timezones() if "/" in name or name == "UTC")


def checked_zone(name: str) -> str:
    if name not in zones():
        raise InvalidError(
            gettext('"%(name)s" is not a time zone. Choose one from the list, such as Europe/Berlin.', name=name)
        )
    return name


def local(time: datetime, zone: str) -> datetime:
    return time.replace(tzinfo=UTC).astimezone(zoneinfo.ZoneInfo(zone))


def shown(time: datetime, zone: str) -> str:
    there = local(time, zone)
    year = "" if there.year == now().year else f" {there.year}"
    return f"{there:%a} {there.day} {there:%b}{year}, {there:%H:%M %Z}"


def as_typed(time: datetime | None, zone: str) -> str:
    return f"{local(time, zone):%Y-%m-%dT%H:%M}" if time else ""


def read(typed: str, zone: str, label: str) -> datetime:
    """`label` is that of the field. Where the clocks go back and show a time twice, the second is taken."""
    try:
        wall = datetime.strptime(typed.strip().replace(" ", "T"), "%Y-%m-%dT%H:%M")
    except ValueError:
        message = gettext('Give "%(field)s" as a date and a time, such as 2030-05-17 23:59.', field=label)
        raise InvalidError(message) from None
    if not 2000 <= wall.year < 2200:
        raise InvalidError(
            gettext('Check the year in "%(field)s": it says %(year)s.', field=label, year=str(wall.year))
        )
    time = wall.replace(tzinfo=zoneinfo.ZoneInfo(zone), fold=1).astimezone(UTC).replace(tzinfo=None)
    if local(time, zone).replace(tzinfo=None) != wall:
        raise InvalidError(
            gettext(
                'Choose another hour for "%(field)s": the clocks in %(zone)s skip %(time)s that day.',
                field=label,
                zone=zone,
                time=f"{wall:%H:%M}",
            )
        )
    return time
