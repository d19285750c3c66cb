"""Works through the queue, most suspicious first, for as long as it is given."""

import logging
import time
from pathlib import Path

import yaml

from logwarden.errors import LlmError
from logwarden.llm.ollama import Ollama
from logwarden.llm.questions import INSTRUCTIONS, PROMPT_VERSION, SCHEMA, question, read_answer
from logwarden.records import Ruling, stable_id
from logwarden.settings import Settings
from logwarden.state.cases import AnswerCache, CaseStore
from logwarden.state.database import Database
from logwarden.state.findings import FindingStore
from logwarden.text.display import counted
from logwarden.triage.decisions import threshold

log = logging.getLogger(__name__)

MAX_WAITING = 20_000

_PROBES = Path(__file__).with_name("probes.yml")


class _OutOfTimeError(Exception):
    pass


class Judge:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._ollama = Ollama(settings.ollama)
        self._settings = settings
        self._database = database
        self._cases = CaseStore(database)
        self._answers: AnswerCache | None = None
        self._identity = ""
        self._last_notice = ""
        self._deadline = 0.0
        self.calls = 0

    def is_available(self) -> bool:
        try:
            self._identity = stable_id(self._ollama.digest(), PROMPT_VERSION)
        except LlmError as error:
            self._stand_down(error)
            return False
        return True

    def work(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds
        with self._database.transaction():
            self._cases.keep_most_suspicious(MAX_WAITING)
        try:
            if self.is_available() and self.waiting():
                self._qualify()
                while self._judge_next():
                    self._last_notice = ""
        except LlmError as error:
            self._stand_down(error)
        except _OutOfTimeError:
            pass

    def work_within_budget(self) -> None:
        """For a run that ends: says what the LLM is doing, and what it left to LightGBM."""
        budget = self._settings.ollama.budget_seconds
        if waiting := self.waiting():
            kinds = counted(waiting, "kind")
            log.info(
                "Asking %s about %s of event, for up to %g s.", self._ollama.model, kinds, budget
            )
            self.work(budget)
        if left := self.waiting():
            log.info("LightGBM's verdict stands for %s of event.", counted(left, "kind"))

    def stop(self) -> None:
        """Ends `work` after the question in hand."""
        self._deadline = 0

    def waiting(self) -> int:
        with self._database.transaction():
            return self._cases.waiting(self._identity)

    def _qualify(self) -> None:
        probes = yaml.safe_load(_PROBES.read_bytes())
        pairs = zip(probes["attacks"], probes["ordinary"], strict=True)
        lines = [(line, line == pair[0]) for pair in pairs for line in pair]
        allowed = len(lines) * (1 - self._settings.ollama.min_probe_accuracy) + 1e-9
        mistakes = 0
        for asked, (line, is_attack) in enumerate(lines):
            if mistakes + len(lines) - asked <= allowed:
                return  # it passes whatever it says to the rest
            ruling = self._ask(line, about=line)
            mistakes += ruling is None or (ruling.label != "benign") != is_attack
            if mistakes > allowed:
                raise LlmError(f"{self._ollama.model} got {mistakes} of {asked + 1} probes wrong")

    def _judge_next(self) -> bool:
        with self._database.transaction():
            case = self._cases.most_suspicious(unseen_by=self._identity)
        if case is None:
            return False
        ruling = self._ask(case.sample, about=case.id + case.shape_id)
        with self._database.transaction():
            self._cases.close(case.id, self._identity, ruling)
            FindingStore(self._database).decide_case(case.id, threshold(ruling))
        return True

    def _ask(self, sample: str, about: str) -> Ruling | None:
        if self._answers is None:
            self._answers = AnswerCache(Database(self._settings.state_dir / "answers.db"))
        question_id = stable_id(self._identity, about)
        try:
            return self._answers[question_id]
        except KeyError:
            reply = self._chat(sample)
        ruling = self._answers[question_id] = read_answer(reply, sample, self._ollama.model)
        return ruling

    def _chat(self, sample: str) -> str:
        if (seconds := self._deadline - time.monotonic()) <= 0:
            raise _OutOfTimeError
        self.calls += 1
        return self._ollama.chat(INSTRUCTIONS, question(sample), SCHEMA, seconds)

    def _stand_down(self, reason: LlmError) -> None:
        if str(reason) != self._last_notice:
            log.warning("%s, so LightGBM decides.", reason)
            self._last_notice = str(reason)


def available_judge(settings: Settings, database: Database) -> Judge | None:
    judge = Judge(settings, database) if settings.ollama.enabled else None
    return judge if judge and judge.is_available() else None
