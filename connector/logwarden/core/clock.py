"""Reading and writing times."""

import re
import time
from datetime import UTC, datetime, timedelta, tzinfo

from logwarden.core.memo import Memo
from logwarden.core.records import DAY

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
END_OF_TIME = 253_370_764_800_000  # the year 9999, past which nothing can be written as a date
_MONTHS = {
    name: f"{number:02}"
    for number, name in enumerate(
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"], 1
    )
}

_TIME = r"(?P<time>\d\d:\d\d:\d\d(?:\.\d+)?)"
_SECONDS = re.compile(r"(?<=\d\d:\d\d:)[0-5][0-9](?:\.[0-9]{1,9})?(?= |$)")
_SPELLED = [
    re.compile(pattern)
    for pattern in (
        # 04/Mar/2024:06:59:52 +0000
        rf"(?P<day>\d\d)/(?P<month>\w{{3}})/(?P<year>\d{{4}}):{_TIME} ?(?P<zone>[+-]\d{{4}})?",
        # Mar  4 06:59:52 (syslog), Mon Mar 04 06:59:52.103786 2024 (Apache)
        rf"(?:\w{{3}} )?(?P<month>\w{{3}}) +(?P<day>\d\d?) {_TIME}(?: (?P<year>\d{{4}}))?",
        # Mar 4, 2024 @ 06:59:52.000 (Kibana)
        rf"(?P<month>\w{{3}}) (?P<day>\d\d?), (?P<year>\d{{4}}) @ {_TIME}",
        # 2024/03/04 06:59:52 (nginx), 2024-03-04 06:59:52 UTC
        rf"(?P<year>\d{{4}})[/-](?P<month>\d\d)[/-](?P<day>\d\d) {_TIME}(?: (?P<zone>UTC))?",
    )
]


def now() -> int:
    return time.time_ns() // 1_000_000


def as_datetime(moment: int) -> datetime:
    return _EPOCH + timedelta(milliseconds=moment)


def as_iso(moment: int) -> str:
    return as_datetime(moment).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Clock:
    """Reads times as logs write them, supplying the zone and the year where they are left out."""

    def __init__(self, zone: tzinfo = UTC, year: int | None = None) -> None:
        self._zone = zone
        self._year = year
        self._known = Memo(self._parse, budget=2_000_000)

    def read(self, stamp: object) -> int | None:
        if isinstance(stamp, str):
            return self._known[stamp]
        return _from_epoch(stamp) if isinstance(stamp, int | float) else None

    def _parse(self, stamp: str) -> int | None:
        try:
            if stamp[4:5] == "-" and not stamp.endswith("UTC"):
                return self._from_iso(stamp)
            if len(stamp) > 8 and stamp.replace(".", "", 1).isdecimal():
                return _from_epoch(float(stamp))
            found = _SECONDS.search(stamp)
            if found and found[0] != "00":  # the slow part is then done once a minute
                minute = self._known[f"{stamp[: found.start()]}00{stamp[found.end() :]}"]
                return minute and minute + round(float(found[0]) * 1000)
            return self._from_spelled(stamp)
        except ValueError, OverflowError:
            return None

    def _from_iso(self, stamp: str) -> int | None:
        moment = datetime.fromisoformat(stamp)
        if moment.tzinfo is None:
            moment = moment.replace(tzinfo=self._zone)
        return _plausible(int(moment.timestamp() * 1000 + 0.0005))

    def _from_spelled(self, stamp: str) -> int | None:
        found = next(filter(None, (pattern.fullmatch(stamp) for pattern in _SPELLED)), None)
        if not found:
            return None
        parts = found.groupdict("")
        month = _MONTHS.get(parts["month"].lower(), parts["month"])
        zone = parts.get("zone", "").replace("UTC", "Z")
        rest = f"-{month}-{parts['day']:0>2}T{parts['time']}{zone}"
        if year := parts["year"] or self._year:
            return self._from_iso(f"{year}{rest}")
        return self._most_recent(rest)

    def _most_recent(self, date_without_year: str) -> int | None:
        latest = now() + DAY  # a host's clock or zone may be ahead of ours
        this_year = time.gmtime(latest / 1000).tm_year
        for year in range(this_year, this_year - 5, -1):
            try:
                moment = self._from_iso(f"{year}{date_without_year}")
            except ValueError:  # 29 February
                continue
            if moment is not None and moment <= latest:
                return moment
        return None


def _from_epoch(number: float) -> int | None:
    """Seconds, milliseconds, microseconds or nanoseconds, told apart by size."""
    for limit, per_millisecond in ((1e11, 0.001), (1e14, 1), (1e17, 1e3), (1e20, 1e6)):
        if 0 <= number < limit:
            return _plausible(round(number / per_millisecond))
    return None


def _plausible(moment: int) -> int | None:
    return moment if 0 <= moment < END_OF_TIME else None
