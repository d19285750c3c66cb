"""Reading and writing times."""

import re
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from logwarden.core.memo import Memo
from logwarden.core.records import DAY, HOUR, MINUTE

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
END_OF_TIME = 253_370_764_800_000  # the year 9999, past which nothing can be written as a date

# How each month's name starts in the languages of Europe. The longest match wins.
_MONTH_NAMES = (
    "jan jän ene gen sty led oca tam ian янв",
    "feb fév fev lut úno şub hel фев",
    "mar mär mrz mrt bře maa már мар",
    "apr avr abr kwi dub nis huh ápr апр",
    "may mai mag mei maj kvě tou máj мая май",
    "jun juin giu cze čen čvn haz kes jún iun июн",
    "jul juil lug lip čec čvc tem hei júl iul июл",
    "aug aoû aou ago sie srp ağu elo авг",
    "sep set wrz zář eyl syy sze сен",
    "oct okt ott out paź říj eki lok окт",
    "nov lis kas marras noi ноя",
    "dec dez déc dic des gru pro ara jou дек",
)
_MONTHS = {name: n for n, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

# Hours east of UTC. Where countries share a name, the `timezone` setting decides.
_ZONES = {
    name: timezone(timedelta(hours=hours))
    for hours, names in {
        -10: "HST",
        -9: "AKST",
        -8: "PST AKDT",
        -7: "MST PDT",
        -6: "CST MDT",
        -5: "EST CDT",
        -4: "AST EDT",
        -3.5: "NST",
        -3: "ADT BRT",
        -2.5: "NDT",
        0: "UTC GMT WET",
        1: "CET MET BST WEST WAT",
        2: "CEST MEST EET SAST CAT",
        3: "EEST MSK EAT IDT",
        5: "PKT",
        5.5: "IST",
        7: "WIB ICT",
        8: "HKT SGT AWST WITA",
        9: "JST KST",
        9.5: "ACST",
        10: "AEST",
        10.5: "ACDT",
        11: "AEDT",
        12: "NZST",
        13: "NZDT",
    }.items()
    for name in names.split()
}

MONTH = r"(?:[^\W\d_]{3,6}+\.?|\d\d?月)"
ZONE_NAME = f"(?=[A-Z]{{3}})(?:{'|'.join(_ZONES)})"
_ZONE = rf"(?:Z|[+-]\d\d:?\d\d| ?[+-][01]\d(?::?[0-5]\d)?(?![\w.])| {ZONE_NAME}\b)"
ISO_TIME = rf"\d{{4}}-\d\d-\d\d[T ][ \d]?\d:\d\d:\d\d(?:[.,]\d{{1,9}})?{_ZONE}?"

_TIME = r"(?P<time>\d\d?:\d\d:\d\d(?:[.,]\d+)?)"
_DAY, _MONTH, _YEAR = r"(?P<day>\d\d?)", rf"(?P<month>{MONTH})", r"(?P<year>\d{4})"
_IN_ZONE = rf"(?P<zone>{_ZONE})?"
_SECONDS = re.compile(r"(?<=\d\d:\d\d:)[0-5][0-9](?:\.[0-9]{1,9})?(?= |$)")
_ENDS_IN_ZONE = re.compile(rf"(?::\d\d(?:[.,]\d++)?| \d{{4}}){_ZONE}$")
_HAS_YEAR = re.compile(r"(?<![\d.,+])(?:19|20)\d\d(?!\d)")
_SPELLED = [
    re.compile(pattern)
    for pattern in (
        # 04/Mar/2024:06:59:52 +0000, 04-Mar-2024 06:59:52 (BIND), Mon, 04 Mar 2024 06:59:52 GMT
        rf"(?:\w{{3}}, )?{_DAY}[/ -]{_MONTH}[/ -]{_YEAR}[: ]{_TIME}{_IN_ZONE}",
        # Mar  4 06:59:52 (syslog), Mon Mar 04 06:59:52.103786 2024 (Apache)
        rf"(?:\w{{3}} )??{_MONTH} +{_DAY} {_TIME}(?: {_YEAR})?{_IN_ZONE}",
        # 2024 Mar  4 06:59:52 (NX-OS), 4 Mar 06:59:52 (journalctl in some languages)
        rf"{_YEAR} {_MONTH} +{_DAY} {_TIME}{_IN_ZONE}",
        rf"{_DAY} {_MONTH} {_TIME}(?: {_YEAR})?{_IN_ZONE}",
        # Mar 4, 2024 @ 06:59:52.000 (Kibana), Mar 04 2024 06:59:52 (Cisco, CEF)
        rf"{_MONTH} +{_DAY},? {_YEAR} (?:@ )?{_TIME}{_IN_ZONE}",
        # 2024/03/04 06:59:52 (nginx), 2024-03-04 06:59:52 CET (PostgreSQL)
        rf"{_YEAR}[/-](?P<month>\d\d)[/-]{_DAY}(?:T| +){_TIME}{_IN_ZONE}(?: [A-Z]{{3,4}})?",
    )
]

# A line that is out of order is seldom this late, so the clock has gone back or a year has ended.
_LATE = 10 * MINUTE
_MOST_OF_A_YEAR = 300 * DAY


def has_zone(stamp: str) -> bool:
    return bool(_ENDS_IN_ZONE.search(stamp)) or stamp.replace(".", "", 1).isdecimal()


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

    def read_after(self, stamp: object, previous: int) -> int | None:
        """Reads the next time in a file, where a year may end or summer time repeat an hour."""
        moment = self.read(stamp)
        if moment is None or moment > previous - _LATE or not isinstance(stamp, str):
            return moment
        if previous - moment < 2 * HOUR and not has_zone(stamp):
            repeated = as_datetime(moment).astimezone(self._zone).replace(fold=1)
            return _in_milliseconds(repeated)
        if self._year and previous - moment > _MOST_OF_A_YEAR and not _HAS_YEAR.search(stamp):
            year = as_datetime(previous).year
            readings = (self._from_spelled(stamp, each) for each in (year, year + 1))
            return next((it for it in readings if it and previous - it < _MOST_OF_A_YEAR), moment)
        return moment

    def _parse(self, stamp: str) -> int | None:
        if stamp[4:5] == "-":
            with suppress(ValueError, OverflowError):
                moment = datetime.fromisoformat(stamp)
                return _in_milliseconds(moment.replace(tzinfo=moment.tzinfo or self._zone))
        if len(stamp) > 8 and stamp.replace(".", "", 1).isdecimal():
            return _from_epoch(float(stamp))
        found = _SECONDS.search(stamp, 0, 60)
        if found and found[0] != "00":  # the slow part is then done once a minute
            minute = self._known[f"{stamp[: found.start()]}00{stamp[found.end() :]}"]
            return minute and minute + round(float(found[0]) * 1000)
        if self._year or _HAS_YEAR.search(stamp):
            return self._from_spelled(stamp, self._year)
        return self._most_recent(stamp)

    def _from_spelled(self, stamp: str, year: int | None) -> int | None:
        """`year` is for a stamp that has none."""
        found = next(filter(None, (pattern.fullmatch(stamp) for pattern in _SPELLED)), None)
        if not found:
            return None
        parts = found.groupdict("")
        date = f"{parts['year'] or year}-{_month(parts['month']):02}-{parts['day']:0>2}"
        hour, _, rest = parts["time"].partition(":")
        zone = parts["zone"].strip()
        offset = "" if zone in _ZONES else zone
        try:
            moment = datetime.fromisoformat(f"{date}T{hour:0>2}:{rest}{offset}")
            return _in_milliseconds(moment if offset else self._placed(moment, zone))
        except ValueError, OverflowError:  # such as 29 February in the wrong year
            return None

    def _placed(self, moment: datetime, zone_name: str) -> datetime:
        local = moment.replace(tzinfo=self._zone)
        if not zone_name or local.tzname() == zone_name:
            return local
        return moment.replace(tzinfo=_ZONES[zone_name])

    def _most_recent(self, stamp: str) -> int | None:
        latest = now() + DAY  # a host's clock or zone may be ahead of ours
        this_year = time.gmtime(latest / 1000).tm_year
        readings = (self._from_spelled(stamp, year) for year in range(this_year, this_year - 5, -1))
        return next((it for it in readings if it is not None and it <= latest), None)


def _month(name: str) -> int:
    """0, if it is no month."""
    if (name := name.lower().rstrip(".月")).isdecimal():
        return int(name)
    return _MONTHS.get(name) or _MONTHS.get(name[:4]) or _MONTHS.get(name[:3], 0)


def _in_milliseconds(moment: datetime) -> int | None:
    return _plausible(int(moment.timestamp() * 1000 + 0.0005))


def _from_epoch(number: float) -> int | None:
    """Seconds, milliseconds, microseconds or nanoseconds, told apart by size."""
    for limit, per_millisecond in ((1e11, 0.001), (1e14, 1), (1e17, 1e3), (1e20, 1e6)):
        if 0 <= number < limit:
            return _plausible(round(number / per_millisecond))
    return None


def _plausible(moment: int) -> int | None:
    return moment if 0 <= moment < END_OF_TIME else None
