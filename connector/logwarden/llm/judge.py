"""Works through the LLM's queue for as long as it is given: verdicts first, then explanations."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import batched
from threading import Event, Thread
from typing import Protocol

from msgspec import json
from msgspec.structs import replace

from logwarden.core import records
from logwarden.core.display import counted
from logwarden.core.errors import LlmError, LogwardenError
from logwarden.core.records import Context, refs_in
from logwarden.core.settings import Settings
from logwarden.correlate.policy import Policy
from logwarden.detect.classifier.scoring import MALICIOUS, SUSPICIOUS
from logwarden.detect.login_lines import Readings
from logwarden.detect.verdicts import threshold, weak_signal
from logwarden.llm.client import OutOfTimeError
from logwarden.llm.login_lines import LoginLineQueue
from logwarden.llm.samples import Sample
from logwarden.llm.voters import SiteLimits, Vote, Voters, llm_verdict_of
from logwarden.store.alerts import AlertStore
from logwarden.store.baseline import TemplateStore
from logwarden.store.database import Database
from logwarden.store.dead_letters import DeadLetters
from logwarden.store.findings import FindingStore
from logwarden.store.llm import EventKind, KindStore
from logwarden.store.outbox import Outbox
from logwarden.store.retention import MAX_WAITING_KINDS

log = logging.getLogger(__name__)

BUDGET_PERIOD_SECONDS = 600
LONGEST_PAUSE_SECONDS = 60
PROGRESS_SECONDS = 15
LOGIN_SHARE = 0.4
"""Of the budget. Until then, lines that may be logins go before verdicts."""
VERDICT_SHARE = 0.75
"""Of the budget. After it, explanations and summaries go first."""
DAEMON_BATCH = 8
"""Kinds that are ruled on together. A run that ends takes all, and so raises only the highest."""

Job = Callable[[], None]


class Host(Protocol):
    """What the judge needs of the pipeline."""

    database: Database
    dead_letters: DeadLetters
    readings: Readings

    @property
    def policy(self) -> Policy: ...

    def match_signals(self, events: list[records.Event]) -> None: ...

    def observe_logins(self, events: list[records.Event]) -> None: ...

    def correlate(self) -> None: ...


class Judge:
    def __init__(self, settings: Settings, host: Host) -> None:
        self._settings = settings.ollama
        self._host = host
        self._database = host.database
        self._kinds = KindStore(host.database)
        self._mark = self._last_notice = ""
        self._activity: Context = "command"
        self._reported_at = 0.0
        self.voters = Voters(settings)
        self.login_lines = LoginLineQueue(host.database, host.dead_letters, host.readings)

    @property
    def calls(self) -> int:
        return self.voters.client.calls

    def is_available(self) -> bool:
        try:
            self.voters.connect()
        except LlmError as error:
            self._stand_down(error)
            return False
        return True

    def waiting(self) -> int:
        with self._database.transaction():
            return self._kinds.waiting()

    def work_within_budget(self) -> None:
        """For a run that ends: says what the LLM is doing, and what it left to LightGBM."""
        kinds, budget = counted(self.waiting(), "new kind"), self._settings.budget_seconds
        name = self.voters.models[0].name
        log.info("Asking %s about %s of event, for up to %g s.", name, kinds, budget)
        self._work(budget, MAX_WAITING_KINDS)
        if left := self.waiting():
            advice = "Answers are kept, so another run goes on from here"
            log.info("LightGBM alone decided %s of the %s. %s.", f"{left:,}", kinds, advice)

    def serve(self, stopping: Event, pause: float) -> None:
        """For the daemon. Each failure doubles the pause, so a sick server is left alone."""
        failures, period_start, spent = 0, time.monotonic(), 0.0
        while not stopping.is_set():
            began = time.monotonic()
            if began - period_start > BUDGET_PERIOD_SECONDS:
                period_start, spent = began, 0.0
            if (left := self._settings.budget_seconds - spent) > 0:
                failures = 0 if self._work(left, DAEMON_BATCH) else min(failures + 1, 16)
                spent += time.monotonic() - began
            stopping.wait(min(pause * 2**failures, LONGEST_PAUSE_SECONDS))

    def _work(self, seconds: float, batch_size: int) -> bool:
        """Says whether the server behaved."""
        began = self._reported_at = time.monotonic()
        self.voters.client.deadline = began + seconds
        try:
            self._connect()
            while job := self._next_job(batch_size, began, seconds):
                job()
                self._last_notice = ""
        except OutOfTimeError:
            pass
        except LogwardenError as error:
            self._stand_down(error)
            return False
        return True

    def _connect(self) -> None:
        if (mark := self.voters.connect()) != self._mark:
            with self._database.transaction():
                self._kinds.reopen_others(mark)
            self._mark = mark

    def _next_job(self, batch_size: int, began: float, seconds: float) -> Job | None:
        verdicts_until = began + VERDICT_SHARE * seconds
        with self._database.transaction():
            template_id = self.login_lines.next_template()
            if template_id and time.monotonic() < began + LOGIN_SHARE * seconds:
                return partial(self._read_logins, template_id)
            # Ollama keeps its work on one prompt, so staying with an activity saves most of it.
            batch = self._kinds.next_batch(batch_size, staying_with=self._activity)
            if batch and time.monotonic() < verdicts_until:
                return partial(self._decide, batch, verdicts_until)
            if kind := self._kinds.next_to_explain(below=SUSPICIOUS):
                return partial(self._explain, kind)
            self._host.correlate()
            incident_id = AlertStore(self._database).next_to_summarize()
        if incident_id:
            return partial(self._summarize, incident_id)
        if batch:
            return partial(self._decide, batch, float("inf"))
        return partial(self._read_logins, template_id) if template_id else None

    def _read_logins(self, template_id: str) -> None:
        self._report("Reading lines that may be logins.")
        author = self.voters.author("text", self._report)
        self.login_lines.read(template_id, author, self._host.observe_logins)

    def _decide(self, batch: list[EventKind], until: float) -> None:
        activity = self._activity = batch[0].activity
        self.voters.calibrate(activity, self._report)
        votes: list[tuple[EventKind, Vote | None]] = []
        try:
            for kinds in batched(batch, self._settings.concurrency, strict=False):
                _run_together(partial(self._ask, kind, votes) for kind in kinds)
                self._report(f"{counted(len(batch) - len(votes), 'kind')} to go in this batch.")
                if time.monotonic() > until:
                    break
        finally:
            with self._database.transaction():
                self._rule(activity, votes)

    def _ask(self, kind: EventKind, votes: list[tuple[EventKind, Vote | None]]) -> None:
        with self._database.transaction():
            template = TemplateStore(self._database).get(kind.template_id)
        vote = None
        try:
            with self._host.dead_letters.catching("the LLM", self._refs_of(kind)):
                vote = self.voters.vote(kind, _sample(kind), template.text if template else kind.id)
        except LlmError:
            with self._database.transaction():
                self._kinds.count_failure(kind.id)
            raise
        votes.append((kind, vote))

    def _rule(self, activity: Context, votes: list[tuple[EventKind, Vote | None]]) -> None:
        for kind, vote in votes:
            self._kinds.close(kind.id, self._mark, vote.margin if vote else None)
        limits = SiteLimits.of(activity, *self._kinds.margins(self._mark, activity, MALICIOUS))
        findings, held_back = FindingStore(self._database), 0
        for kind, vote in votes:
            applying = limits if kind.priority < MALICIOUS else SiteLimits()
            llm_verdict = llm_verdict_of(vote, _sample(kind), applying) if vote else None
            held_back += bool(vote and llm_verdict and vote.margin >= 1 and not llm_verdict.raises)
            self._kinds.put_llm_verdict(kind.id, llm_verdict)
            findings.decide_kind(kind.id, threshold(llm_verdict))
            if llm_verdict and llm_verdict.is_signal:
                events = [weak_signal(each, llm_verdict) for each in findings.of_kind(kind.id)]
                self._host.match_signals(events)
        if held_back:
            kinds = counted(held_back, "kind")
            log.warning("The model calls too much hostile here, so %s raised no alert.", kinds)

    def _explain(self, kind: EventKind) -> None:
        text = ""
        self._report("Explaining the alerts that the model raised.")
        # An explanation that always fails must not block the queue.
        with suppress(LlmError), self._host.dead_letters.catching("the LLM", self._refs_of(kind)):
            if author := self.voters.author(kind.activity, self._report):
                text = author.explain(_sample(kind), self._host.policy.techniques)
        with self._database.transaction():
            if llm_verdict := self._kinds.llm_verdict(kind.id):
                llm_verdict = replace(llm_verdict, explanation=text)
                self._kinds.put_llm_verdict(kind.id, llm_verdict, is_explained=True)
                FindingStore(self._database).decide_kind(kind.id, threshold(llm_verdict))

    def _summarize(self, incident_id: str) -> None:
        summary, store = "", AlertStore(self._database)
        self._report("Summarizing the gravest incidents.")
        with self._database.transaction():
            alerts = store.of_incident(incident_id)
        standing = [alert for alert in alerts if alert.verdict.label != "benign"]
        with suppress(LlmError), self._host.dead_letters.catching("the LLM", refs_in(standing)):
            if author := self.voters.author(self._activity, self._report):
                summary = author.summarize(standing, self._host.policy.techniques)
        with self._database.transaction():
            store.put_summary(incident_id, len(alerts), summary)
            if summary and store.of_incident(incident_id):
                Outbox(self._database).add("incidents", [incident_id])

    def _refs_of(self, kind: EventKind) -> Iterator[str]:
        yield from (finding.ref for finding in FindingStore(self._database).of_kind(kind.id))

    def _report(self, progress: str) -> None:
        if time.monotonic() - self._reported_at > PROGRESS_SECONDS:
            log.info("%s", progress)
            self._reported_at = time.monotonic()

    def _stand_down(self, reason: LogwardenError) -> None:
        if str(reason) != self._last_notice:
            log.warning("%s, so LightGBM decides.", str(reason).rstrip("."))
            self._last_notice = str(reason)


def _sample(kind: EventKind) -> Sample:
    return json.decode(kind.sample, type=Sample)


def _run_together(jobs: Iterable[Job]) -> None:
    """On threads that do not hold up the process's exit, as an executor's would."""
    errors: list[BaseException] = []

    def run(job: Job) -> None:
        try:
            job()
        except Exception as error:
            errors.append(error)

    threads = [Thread(target=run, args=(job,), daemon=True) for job in jobs]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if errors:
        raise errors[0]
