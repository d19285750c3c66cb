"""Works through the LLM's queue, most suspicious first, for as long as it is given."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Event, Thread

from logwarden.detect.classifier.scoring import DOUBTFUL
from logwarden.errors import LlmError, LogwardenError
from logwarden.llm.ollama import OutOfTimeError
from logwarden.llm.panel import Panel
from logwarden.settings import Settings
from logwarden.state.alerts import AlertStore
from logwarden.state.cases import Case, CaseStore
from logwarden.state.database import Database
from logwarden.state.findings import FindingStore
from logwarden.state.outbox import Outbox
from logwarden.state.templates import TemplateStore
from logwarden.text.display import counted
from logwarden.triage.decisions import threshold

log = logging.getLogger(__name__)

BUDGET_PERIOD_SECONDS = 600
LONGEST_PAUSE_SECONDS = 60
PROGRESS_SECONDS = 15
MAX_HOSTILE_SHARE = 0.5
"""Of events with no evidence against them. A model that raises more has gone wrong."""

Job = Callable[[], None]


class Judge:
    def __init__(
        self, settings: Settings, database: Database, settle: Job, techniques: set[str]
    ) -> None:
        """`settle` brings incidents up to date, and `techniques` are the known ATT&CK ids."""
        self._settings = settings.ollama
        self._database = database
        self._settle = settle
        self._cases = CaseStore(database)
        self._mark = self._last_notice = ""
        self.panel = Panel(settings, techniques)

    @property
    def calls(self) -> int:
        return sum(analyst.calls for analyst in self.panel.analysts)

    def is_available(self) -> bool:
        try:
            self.panel.analysts[0].identify()
        except LlmError as error:
            self._stand_down(error)
            return False
        return True

    def waiting(self) -> int:
        with self._database.transaction():
            return self._cases.waiting()

    def work_within_budget(self) -> None:
        """For a run that ends: says what the LLM is doing, and what it left to LightGBM."""
        waiting, budget = self.waiting(), self._settings.budget_seconds
        kinds = counted(waiting, "new kind")
        log.info(
            "Asking %s about %s of event, for up to %g s.", self._settings.model, kinds, budget
        )
        self._work(budget, says_progress=True)
        if left := self.waiting():
            log.info("LightGBM alone decided %s of the %s.", f"{left:,}", kinds)

    def serve(self, stopping: Event, pause: float) -> None:
        """For the daemon. Each failure doubles the pause, so a sick server is left alone."""
        failures, period_start, spent = 0, time.monotonic(), 0.0
        while not stopping.is_set():
            began = time.monotonic()
            if began - period_start > BUDGET_PERIOD_SECONDS:
                period_start, spent = began, 0.0
            if (left := self._settings.budget_seconds - spent) > 0:
                failures = 0 if self._work(left) else min(failures + 1, 16)
                spent += time.monotonic() - began
            stopping.wait(min(pause * 2**failures, LONGEST_PAUSE_SECONDS))

    def _work(self, seconds: float, says_progress: bool = False) -> bool:
        """Says whether the model behaved."""
        said_at = time.monotonic()
        try:
            self._convene(deadline=said_at + seconds)
            while jobs := self._next_jobs():
                _run_together(jobs)
                self._last_notice = ""
                if says_progress and time.monotonic() - said_at > PROGRESS_SECONDS:
                    log.info("%s to go.", counted(self.waiting(), "kind"))
                    said_at = time.monotonic()
        except OutOfTimeError:
            if not self.panel.qualified:
                log.info("The model is still taking its probes. `logwarden qualify` finishes them.")
        except LogwardenError as error:
            self._stand_down(error)
            return False
        return True

    def _convene(self, deadline: float) -> None:
        mark = self.panel.convene(deadline)
        if mark != self._mark:
            with self._database.transaction():
                self._cases.reopen_others(mark)
            self._mark = mark

    def _next_jobs(self) -> list[Job]:
        """Events with evidence first, then summaries of grave incidents, then all other events."""
        with self._database.transaction():
            cases = self._cases.most_suspicious(self._settings.concurrency)
            if urgent := [case for case in cases if case.priority >= DOUBTFUL]:
                return [partial(self._decide, case) for case in urgent]
            self._settle()
            if incident_id := AlertStore(self._database).next_to_summarize():
                return [partial(self._summarize, incident_id)]
            hostile, judged = self._cases.hostile_share(self._mark, DOUBTFUL)
        if cases and judged >= 20 and hostile > MAX_HOSTILE_SHARE * judged:
            raise LlmError(f"{self._settings.model} calls most ordinary-looking events malicious")
        return [partial(self._decide, case) for case in cases]

    def _decide(self, case: Case) -> None:
        with self._database.transaction():
            template = TemplateStore(self._database).get(case.template_id)
        try:
            ruling = self.panel.ruling_on(case, template.text if template else case.shape_id)
        except LlmError:
            with self._database.transaction():
                self._cases.count_failure(case.id)
            raise
        with self._database.transaction():
            self._cases.close(case.id, self._mark, ruling)
            FindingStore(self._database).decide_case(case.id, threshold(ruling))

    def _summarize(self, incident_id: str) -> None:
        store = AlertStore(self._database)
        with self._database.transaction():
            alerts = store.of_incident(incident_id)
        summary = ""
        with suppress(LlmError):  # or a summary that always fails would block the queue
            summary = self.panel.summary_of([a for a in alerts if a.verdict.label != "benign"])
        with self._database.transaction():
            store.put_summary(incident_id, len(alerts), summary)
            if summary and store.of_incident(incident_id):
                Outbox(self._database).add("incidents", [incident_id])

    def _stand_down(self, reason: LogwardenError) -> None:
        if str(reason) != self._last_notice:
            log.warning("%s, so LightGBM decides.", str(reason).rstrip("."))
            self._last_notice = str(reason)


def _run_together(jobs: list[Job]) -> None:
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
