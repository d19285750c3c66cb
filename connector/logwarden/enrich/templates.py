"""Drain3 templates: the wider family that a shape belongs to."""

import re
from collections.abc import Iterable

from drain3.drain import Drain, LogCluster

from logwarden.core.memo import Memo
from logwarden.core.records import MAX_TEMPLATES, Event, Template, stable_id
from logwarden.core.redaction import redacted

MAX_ALIKE = 100
MAX_SHAPE = 400
MAX_TOKENS = 40

# Hashes and UUIDs, after their digits were masked: a0f0e-0b-cd0.
_HEX_ID = re.compile(r"\b(?=[a-fA-F-]*+0)[0a-fA-F-]{6,}+\b")


def without_ids(shape: str) -> str:
    return _HEX_ID.sub("0", shape)


def content_of(event: Event) -> str:
    return content_of_shape(redacted(event).shape)


def content_of_shape(shape: str) -> str:
    return " ".join(without_ids(shape[:MAX_SHAPE]).split()[:MAX_TOKENS])


def fits_template(event: Event, template: str) -> bool:
    words, wanted = content_of(event).split(), template.split()
    return len(words) == len(wanted) and all(
        expected in (word, "<*>") for word, expected in zip(words, wanted, strict=True)
    )


class _BoundedDrain(Drain):  # type: ignore[misc]
    """Compares a line with at most MAX_ALIKE templates, or random lines would slow it for ever."""

    def fast_match(
        self, cluster_ids: list[int], tokens: list[str], sim_th: float, include_params: bool
    ) -> LogCluster | None:
        alive = [each for each in cluster_ids if each in self.id_to_cluster]
        found = super().fast_match(alive[: MAX_ALIKE - 1], tokens, sim_th, include_params)
        if found is None and len(alive) >= MAX_ALIKE and not include_params:
            return self.id_to_cluster.get(alive[-1])  # the last one takes all the rest
        return found


class TemplateMiner:
    """Keeps the most recently used templates, under ids that outlast Drain3's own."""

    def __init__(self, known: Iterable[Template] = ()) -> None:
        self._drain = _BoundedDrain(max_clusters=MAX_TEMPLATES, sim_th=0.5)
        self._templates: dict[int, Template] = {}
        # Keyed by shapes as well as by contents: a shape that is a content is its own content.
        self._known = Memo(self._place, budget=16_000_000)
        for template in known:
            self._restore(template)

    def mine(self, events: list[Event]) -> list[Template]:
        known, templates = self._known, []
        for event in events:
            template = known.get(event.shape)
            if template is None:
                template = known.remember(event.shape, known[content_of(event)])
            if event.time > template.last_seen:
                template.last_seen = event.time
            if event.time < template.first_seen:
                template.first_seen = event.time
            templates.append(template)
        return templates

    def _restore(self, template: Template) -> None:
        self._drain.clusters_counter += 1
        cluster = LogCluster(template.text.split(), self._drain.clusters_counter)
        self._drain.id_to_cluster[cluster.cluster_id] = cluster
        self._drain.add_seq_to_prefix_tree(self._drain.root_node, cluster)
        self._templates[cluster.cluster_id] = template

    def _place(self, content: str) -> Template:
        # Adding alone would start a new template for a line that an old, worn one still covers.
        cluster = self._drain.match(content) or self._drain.add_log_message(content)[0]
        template = self._templates.pop(cluster.cluster_id, None) or Template(
            id=stable_id(content), text=content, first_seen=2**62, last_seen=0
        )
        template.text = cluster.get_template()
        self._templates[cluster.cluster_id] = template
        if len(self._templates) > MAX_TEMPLATES:
            del self._templates[next(iter(self._templates))]
        return template
