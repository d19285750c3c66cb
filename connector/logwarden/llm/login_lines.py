"""Asks the LLM how to read a line that may be a login, and checks its answer on other lines."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from msgspec import Struct

from logwarden.core.addresses import as_ip
from logwarden.core.clock import END_OF_TIME
from logwarden.core.records import Event, Fields
from logwarden.core.redaction import redacted
from logwarden.core.secrets import MARK
from logwarden.detect.login_lines import Meaning, Reading, Readings
from logwarden.llm.model import ChatModel
from logwarden.store.baseline import SightingStore
from logwarden.store.database import Database
from logwarden.store.dead_letters import DeadLetters
from logwarden.store.waiting_lines import WaitingLines

MAX_QUESTIONS = 8
"""For one template. Drain3 puts a failure and a success in one, so one question is too few."""
MAX_READINGS = 500

NONE = "none"
_ASKED = "login_question"
_MEANINGS: dict[str, Meaning] = {"failed": "failure", "succeeded": "success", "neither": "other"}

_IPV4 = r"(?:::ffff:)?\d{1,3}(?:\.\d{1,3}){3}"
_IPV6 = r"[0-9a-fA-F]{0,4}(?::[0-9a-fA-F]{0,4}){1,6}:[0-9a-fA-F]{1,4}"
_ADDRESS = rf"(?<![\w.])(?:{_IPV4}|{_IPV6})(?![\w.]\d|\w)"
_TOKEN = re.compile(rf"{re.escape(MARK)}|{_ADDRESS}|\w(?:[\w.@\\+-]*[\w$])?")
_VARYING = re.compile(
    r".*\d.*|Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|[AP]M"
)
# A number after one of these may be all that tells a failure from a success.
_BEFORE_A_RESULT = re.compile(r"(?i)(?:status|code|result|rc|err(?:or|no)?|success|ok)\W{1,3}$")
_NO_ACCOUNT = re.compile(
    r"(?i)log(?:in|on|ged)|user(?:name)?|account|password|auth\w*|fail\w*|succe\w*|invalid|wrong"
    r"|bad|denied|error|warn(?:ing)?|info|notice|for|from|by|as|to|in|ip|[\d.:TZ+-]+"
)
_REFUSAL = re.compile(r"(?i)fail|invalid|denied|wrong|incorrect|reject|refus|unsuccess")


class _Answer(Struct):
    login: str
    account: str
    address: str = NONE


class LoginLineQueue:
    """Holds the lines that no reading fits, and has the model read them a template at a time."""

    def __init__(self, database: Database, dead_letters: DeadLetters, readings: Readings) -> None:
        self._database = database
        self._dead_letters = dead_letters
        self._readings = readings
        self._lines = WaitingLines(database)
        self._asked = SightingStore(database)

    def add(self, lines: list[tuple[str, Event]]) -> None:
        """Each comes with its template's id."""
        is_open = cache(self._is_open)
        self._lines.add((template, redacted(it)) for template, it in lines if is_open(template))

    def next_template(self) -> str | None:
        return self._lines.busiest_template()

    def read(
        self, template_id: str, model: ChatModel | None, observe: Callable[[list[Event]], None]
    ) -> None:
        """Asks about one line. `observe` is given those that have become logins."""
        with self._database.transaction():
            lines = self._lines.of(template_id)
        # A reading of another template's line may fit some of these already.
        unread = self._readings.apply_to_all(lines)
        if model and unread:
            with self._dead_letters.catching("the LLM", [unread[0].ref]):
                self._readings.add(propose(model, [each.fields for each in unread]))
        with self._database.transaction():
            for asked in unread[:1] if model else ():
                self._asked.record((_ASKED, template_id, asked.ref), asked.time, "")
            left = {it.ref for it in self._readings.apply_to_all(unread) if it is not unread[0]}
            stays_open = model and self._is_open(template_id)
            self._lines.remove(each for each in lines if not (stays_open and each.ref in left))
            if logins := [each for each in lines if "logwarden.reading" in each.fields]:
                observe(logins)

    def _is_open(self, template_id: str) -> bool:
        asked = self._asked.count(_ASKED, template_id, 0, END_OF_TIME)
        return asked < MAX_QUESTIONS and len(self._readings.all) < MAX_READINGS


def propose(model: ChatModel, lines: Sequence[Fields]) -> Reading:
    """A reading of the first line. It says "other" unless the model reads a second one alike."""
    fields, *others = lines
    line = " ".join(fields["message"].split())
    answer = _ask(model, line)
    meaning = _MEANINGS.get(answer.login, "other")
    reading = Reading(
        program=fields.get("process.name", ""),
        pattern=_pattern(line, answer),
        meaning=meaning,
        read_by=f"llm:{model.name}",
    )
    is_believed = meaning != "other" and _holds(reading, model, fields, others)
    return reading if is_believed else reading.model_copy(update={"meaning": "other"})


def _holds(reading: Reading, model: ChatModel, fields: Fields, others: Sequence[Fields]) -> bool:
    slots = reading.slots_in(fields)
    if slots is None or (reading.meaning == "success" and _REFUSAL.search(reading.pattern)):
        return False
    if not slots:  # a line that names nobody is more often about logins than of one
        return False
    made_up = reading.pattern.replace("<address>", "198.51.100.23").replace("<account>", "mhansen")
    differing = (it["message"] for it in others if reading.slots_in(it) not in (None, slots))
    second = " ".join(next(differing, made_up.replace("<*>", "1")).split())
    return _MEANINGS.get(_ask(model, second).login) == reading.meaning


def _ask(model: ChatModel, line: str) -> _Answer:
    """The model can only choose among the line's own words."""
    words = list(dict.fromkeys(_TOKEN.findall(line)))
    addresses = list(filter(as_ip, words))
    accounts = [it for it in words if not (as_ip(it) or it == MARK or _NO_ACCOUNT.fullmatch(it))]
    choices = {"login": list(_MEANINGS), "account": [*accounts, NONE]}
    if addresses[1:]:
        choices["address"] = addresses
    answer = model.choose("login", line, choices, _Answer) or _Answer("neither", NONE)
    if len(addresses) == 1:
        answer.address = addresses[0]
    return answer


def _pattern(line: str, answer: _Answer) -> str:
    slots = {answer.address: "<address>", answer.account: "<account>"}
    slots.pop(NONE, None)

    def generalized(found: re.Match[str]) -> str:
        if (word := found[0]) in slots:
            slot, slots[word] = slots[word], "<*>"
            return slot
        is_a_result = len(word) <= 3 and _BEFORE_A_RESULT.search(line, 0, found.start())
        varies = word == MARK or as_ip(word) or _VARYING.fullmatch(word)
        return "<*>" if varies and not is_a_result else word

    # The line's own text must not pass for a slot.
    return _TOKEN.sub(generalized, re.sub("<(?:address|account)>", "<*>", line))
