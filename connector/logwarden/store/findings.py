"""Stored findings. Alerts are a function of this table, whatever order it was filled in."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from msgspec.structs import astuple

from logwarden.core.records import CANCELLING, Finding
from logwarden.store.database import Database, stored_now

_COLUMNS = ", ".join(Finding.__struct_fields__)
_IN_SPAN = "detector = ? AND entity = ? AND time BETWEEN ? AND ?"
_IN_SCOPE = f"""{_IN_SPAN} AND fired_at IS NOT NULL
                AND (time > ? OR stored > ?) AND time <= ? AND stored <= ?"""
_TOUCH = """ON CONFLICT DO UPDATE
            SET first = min(first, excluded.first), last = max(last, excluded.last)"""


class Span(NamedTuple):
    """One detector's findings about one entity, from `first` to `last` inclusive."""

    detector: str
    entity: str
    first: int
    last: int


class Cut(NamedTuple):
    """What an alert held when it was closed: events until one time, and stored by another.

    An event's own time is not enough. One dated ahead would let the alert swallow what follows.
    """

    until: int
    built: float


_NOTHING, _EVERYTHING = Cut(-1, 0), Cut(2**62, inf)


class Scope(NamedTuple):
    """The part of a period's evidence that is one alert: all of it, unless some has been closed."""

    period: Span
    after: Cut = _NOTHING
    within: Cut = _EVERYTHING
    id_time: int = 0
    """Tells its alert's id from those of the closed ones before it."""

    @property
    def values(self) -> tuple[object, ...]:
        return *self.period, *self.after, *self.within


class EvidenceGroup(NamedTuple):
    """The evidence that names one combination of address, host and user."""

    ip: str
    host: str
    user: str
    inside: bool
    refused: bool
    events: int
    start: int
    end: int
    raised: int


class FindingStore:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def add(self, findings: list[Finding]) -> None:
        """A finding that is already there changes only in that the LLM may now have a say."""
        slots, stored = ", ".join("?" * len(Finding.__struct_fields__)), stored_now()
        self._sql.executemany(
            f"""INSERT INTO findings VALUES ({slots}, ?)
                ON CONFLICT DO UPDATE SET fired_at = excluded.fired_at, kind_id = excluded.kind_id
                WHERE excluded.kind_id IS NOT NULL""",
            ((*astuple(finding), stored) for finding in findings),
        )
        times: dict[tuple[str, str], list[int]] = {}
        for finding in findings:
            if finding.step != CANCELLING:  # one that only cancels others can complete no window
                times.setdefault((finding.detector, finding.entity), []).append(finding.time)
        self._sql.executemany(
            f"INSERT INTO touched VALUES (?, ?, ?, ?) {_TOUCH}",
            ((*group, min(seen), max(seen)) for group, seen in times.items()),
        )

    def touched_detectors(self) -> list[str]:
        return [name for (name,) in self._sql.execute("SELECT DISTINCT detector FROM touched")]

    def earliest_touched(self) -> int | None:
        earliest: int | None = self._sql.execute("SELECT min(first) FROM touched").fetchone()[0]
        return earliest

    def take_touched(self, detector: str, least: int = 0, reach: int = 0) -> Iterator[Span]:
        """Yields and clears the changed spans. Time order keeps incidents from being renamed.

        Those with fewer than `least` events within `reach` are only cleared. Most are such.
        """
        query = """SELECT * FROM touched WHERE detector = :detector AND :least <= (
                       SELECT total(weight) FROM (
                           SELECT weight FROM findings
                           WHERE detector = :detector AND entity = touched.entity
                           AND time BETWEEN first - :reach AND last + :reach LIMIT :least)
                   ) ORDER BY first"""
        values = {"detector": detector, "least": least, "reach": reach}
        yield from map(Span._make, self._sql.execute(query, values))
        self._sql.execute("DELETE FROM touched WHERE detector = ?", (detector,))

    def take_quiet(self, detector: str, since: int, limit: int) -> list[Span]:
        """Some of the touched spans that ended before `since`."""
        query = """DELETE FROM touched WHERE detector = :detector AND entity IN
                   (SELECT entity FROM touched WHERE detector = :detector AND last < :since
                    LIMIT :limit) RETURNING *"""
        values = {"detector": detector, "since": since, "limit": limit}
        return list(map(Span._make, self._sql.execute(query, values)))

    def latest(self, span: Span, limit: int) -> list[Finding]:
        query = f"SELECT {_COLUMNS} FROM findings WHERE {_IN_SPAN} ORDER BY time DESC LIMIT ?"
        return [Finding(*row) for row in self._sql.execute(query, (*span, limit))]

    def start_of_latest(self, span: Span, count: int) -> int:
        """The time from which the span has its latest `count` findings."""
        query = f"SELECT time FROM findings WHERE {_IN_SPAN} ORDER BY time DESC LIMIT 1 OFFSET ?"
        return next((time for (time,) in self._sql.execute(query, (*span, count))), span.first)

    def within(self, span: Span) -> Iterator[Finding]:
        query = f"SELECT {_COLUMNS} FROM findings WHERE {_IN_SPAN} ORDER BY time, step, ref, value"
        return (Finding(*row) for row in self._sql.execute(query, span))

    def take_out(self, span: Span) -> list[Finding]:
        findings = list(self.within(span))
        self._sql.execute(f"DELETE FROM findings WHERE {_IN_SPAN}", span)
        return findings

    def fire(self, span: Span, at: int) -> None:
        self._sql.execute(
            f"""UPDATE findings SET fired_at = ?
                WHERE {_IN_SPAN} AND step != {CANCELLING} AND coalesce(fired_at > ?, 1)""",
            (at, *span, at),
        )

    def fire_session(self, span: Span, score: float, culprit: Finding, reason: str) -> None:
        """Makes a whole session evidence. The culprit scores a little more, so that it is shown."""
        self._sql.execute(
            f"""UPDATE findings SET fired_at = time, reason = ?, score = ? + (ref = ?) * 1e-9
                WHERE {_IN_SPAN}""",
            (reason, score, culprit.ref, *span),
        )

    def withdraw(self, span: Span) -> None:
        self._sql.execute(f"UPDATE findings SET fired_at = NULL WHERE {_IN_SPAN}", span)

    def decide_kind(self, kind_id: str, threshold: float) -> None:
        """Of a kind's findings, exactly those that score `threshold` or more are evidence."""
        self._sql.execute(
            "UPDATE findings SET fired_at = iif(score >= ?, time, NULL) WHERE kind_id = ?",
            (threshold, kind_id),
        )
        self._sql.execute(
            f"""INSERT INTO touched SELECT detector, entity, min(time), max(time) FROM findings
                WHERE kind_id = ? GROUP BY detector, entity {_TOUCH}""",
            (kind_id,),
        )

    def periods(self, span: Span, length: int) -> list[Span]:
        """The whole periods of this length in which the span has findings."""
        query = f"SELECT DISTINCT time / ? * ? FROM findings WHERE {_IN_SPAN}"
        starts = self._sql.execute(query, (length, length, *span))
        return [span._replace(first=start, last=start + length - 1) for (start,) in starts]

    def groups(self, scope: Scope) -> list[EvidenceGroup]:
        query = f"""SELECT ip, host, user, inside, min(refused), count(DISTINCT ref),
                           min(time), max(time), min(fired_at)
                    FROM findings WHERE {_IN_SCOPE} GROUP BY ip, host, user, inside"""
        return list(map(EvidenceGroup._make, self._sql.execute(query, scope.values)))

    def time_of(self, scope: Scope, number: int) -> int | None:
        """When the event with this number, counted from 1, happened."""
        query = f"""SELECT time FROM findings WHERE {_IN_SCOPE}
                    GROUP BY time, ref ORDER BY time LIMIT 1 OFFSET ?"""
        return next(
            (time for (time,) in self._sql.execute(query, (*scope.values, number - 1))), None
        )

    def linking_traces(self, scope: Scope) -> list[str]:
        """The distinct traces with an address or a process id, from all of the evidence."""
        query = f"""SELECT DISTINCT traces FROM findings WHERE {_IN_SCOPE}
                    AND (instr(traces, '.ip=') OR instr(traces, '.entity_id='))"""
        return [traces for (traces,) in self._sql.execute(query, scope.values)]

    def best_evidence(self, scope: Scope, steps: int, limit: int) -> list[Finding]:
        """The strongest and earliest findings of each step of the detector."""
        query = f"""SELECT {_COLUMNS} FROM findings WHERE {_IN_SCOPE} AND step = ?
                    ORDER BY score DESC, time, text LIMIT ?"""
        each = max(1, limit // steps)
        return [
            Finding(*row)
            for step in range(steps)
            for row in self._sql.execute(query, (*scope.values, step, each))
        ]

    def of_kind(self, kind_id: str) -> list[Finding]:
        rows = self._sql.execute(f"SELECT {_COLUMNS} FROM findings WHERE kind_id = ?", (kind_id,))
        return [Finding(*row) for row in rows]

    def kinds_in(self, span: Span) -> list[str]:
        query = f"SELECT DISTINCT kind_id FROM findings WHERE {_IN_SPAN} AND kind_id IS NOT NULL"
        return [kind_id for (kind_id,) in self._sql.execute(query, span)]

    def count_events(self, detector: str) -> int:
        query = "SELECT count(DISTINCT ref) FROM findings WHERE detector = ?"
        return int(self._sql.execute(query, (detector,)).fetchone()[0])

    def index_by_event(self) -> None:
        """Makes `of_event` quick. Only a finished scan needs that, so only it pays."""
        self._sql.execute("CREATE INDEX IF NOT EXISTS findings_by_event ON findings (ref)")

    def of_event(self, ref: str) -> list[Finding]:
        rows = self._sql.execute(f"SELECT {_COLUMNS} FROM findings WHERE ref = ?", (ref,))
        return [Finding(*row) for row in rows]
