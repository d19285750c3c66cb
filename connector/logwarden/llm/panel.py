"""The models that have earned a vote, and the cache in front of them."""

from collections.abc import Collection

from msgspec import json
from msgspec.structs import replace

from logwarden.errors import LlmError
from logwarden.llm.analyst import Analyst
from logwarden.llm.knowledge import Knowledge
from logwarden.llm.qualification import qualify
from logwarden.llm.samples import Sample
from logwarden.records import Alert, Ruling, stable_id
from logwarden.settings import Settings
from logwarden.state.answers import Answers
from logwarden.state.cases import Case
from logwarden.triage.alerts import title_of


class Panel:
    def __init__(self, settings: Settings, techniques: Collection[str]) -> None:
        models = filter(None, (settings.ollama.model, settings.ollama.second_model))
        self.analysts = [Analyst(model, settings, techniques) for model in models]
        self.qualified: list[Analyst] = []
        self.knowledge = Knowledge(settings.ollama)
        self._answers = Answers(settings.state_dir)
        self._needs_qualifying = settings.ollama.qualify

    def convene(self, deadline: float) -> str:
        """Returns what identifies its rulings. Raises LlmError unless the first model may vote."""
        self.qualified = []
        for analyst in self.analysts:
            analyst.deadline = deadline
            try:
                self._admit(analyst)
            except LlmError:
                if not self.qualified:
                    raise
        return stable_id(self.qualified[0].identity, self.knowledge.version)

    def _admit(self, analyst: Analyst) -> None:
        analyst.identify()
        if self._needs_qualifying and not (result := qualify(analyst, self._answers)).has_passed:
            raise LlmError(f"{analyst.model} {result}")
        self.qualified.append(analyst)

    def ruling_on(self, case: Case, template: str) -> Ruling | None:
        """Cached by the template's text, which another scan of similar logs arrives at too."""
        sample = json.decode(case.sample, type=Sample)
        known = self.knowledge.notes_on(sample), self.knowledge.examples_like(sample)
        first, last = self.qualified[0], self.qualified[-1]

        def ask() -> Ruling | None:
            ruling = first.judge(sample, *known) or last.judge(sample, *known, is_retry=True)
            return ruling and replace(ruling, shape_id=case.shape_id)

        question = (first.identity, template, case.signature, known)
        ruling = self._answers.ruling(question, ask)
        if ruling and ruling.label == "malicious" and ruling.shape_id != case.shape_id:
            # One hostile line does not condemn its family.
            return self._answers.ruling((question, case.shape_id), ask)
        return ruling

    def summary_of(self, alerts: list[Alert]) -> str:
        analyst = self.qualified[0]
        question = (analyst.identity, list(map(title_of, alerts)))
        if (summary := self._answers.get(question, str)) is None:
            self._answers.put(question, summary := analyst.summarize(alerts))
        return summary
