"""The local time zone, for src/local_time.c and for `time`."""

import json
import os
import sys
import time

import _host

type Offset = tuple[int, bool, str]
"""Seconds ahead of UTC, whether that is summer time, and its name."""

UTC: Offset = (0, False, "UTC")
HALF_YEAR = 183 * 24 * 60 * 60

_users = "UTC"
_name = "UTC"
_periods: list[tuple[float, float, Offset]] = []
_abbreviations: dict[str, str] = {}
"""The C library points into these."""


def start(users: str) -> None:
    global _users
    _users = users
    time.__dict__["tzset"] = update
    if os.environ.get("TZ", users) != _name:
        update()


def update() -> None:
    """Takes up the zone that `TZ` names, or else the user's."""
    global _name
    _name = os.environ.get("TZ", _users)
    _periods.clear()
    now = int(time.time())
    winter, summer = sorted([at(now), at(now + HALF_YEAR)])
    time.__dict__.update(
        timezone=-winter[0], altzone=-summer[0], daylight=int(winter != summer), tzname=(winter[2], summer[2])
    )


def at(second: int) -> Offset:
    if _name == "UTC":
        return UTC
    for since, until, offset in _periods[-4:]:
        if since <= second < until:
            return offset
    response = _host.compute(f"zonePeriod {json.dumps({'zone': _name, 'at': second})}", b"")
    if response.startswith(b"error: "):
        return UTC
    ahead, since, until, is_summer, name = json.loads(response)
    offset = (ahead, is_summer, _abbreviations.setdefault(name, name))
    forever = sys.float_info.max
    _periods[:] = [*_periods[-3:], (-forever if since is None else since, forever if until is None else until, offset)]
    return offset
