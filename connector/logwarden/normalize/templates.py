"""Drain3 templates: the wider family that a shape belongs to."""

import re
from collections.abc import Iterable

from drain3.drain import Drain, LogCluster

from logwarden.memo import Memo
from logwarden.records import Event, Template, stable_id
from logwarden.text.secrets import redact

MAX_TEMPLATES = 5000
MAX_SHAPE = 400
MAX_TOKENS = 40

# Hashes and UUIDs, after their digits were masked: a0f0e-0b-cd0.
_HEX_ID = re.compile(r"\b(?=[a-fA-F-]*+0)[0a-fA-F-]{6,}+\b")


def _content_of(shape: str) -> str:
    return " ".join(_HEX_ID.sub("0", redact(shape)[:MAX_SHAPE]).split()[:MAX_TOKENS])


def fits_template(shape: str, template: str) -> bool:
    words, wanted = _content_of(shape).split(), template.split()
    return len(words) == len(wanted) and all(
        expected in (word, "<*>") for word, expected in zip(words, wanted, strict=True)
    )


class TemplateMiner:
    """Keeps the most recently used templates, under ids that outlast Drain3's own."""

    def __init__(self, known: Iterable[Template] = ()) -> None:
        self._drain = Drain(max_clusters=MAX_TEMPLATES, sim_th=0.5)
        self._templates: dict[int, Template] = {}
        self._by_shape = Memo(self._mine)
        self._by_content = Memo(self._place)
        for template in known:
            self._restore(template)

    def mine(self, events: list[Event]) -> list[Template]:
        templates = [self._by_shape[event.shape] for event in events]
        for event, template in zip(events, templates, strict=True):
            if event.time > template.last_seen:
                template.last_seen = event.time
            if event.time < template.first_seen:
                template.first_seen = event.time
        return templates

    def _restore(self, template: Template) -> None:
        self._drain.clusters_counter += 1
        cluster = LogCluster(template.text.split(), self._drain.clusters_counter)
        self._drain.id_to_cluster[cluster.cluster_id] = cluster
        self._drain.add_seq_to_prefix_tree(self._drain.root_node, cluster)
        self._templates[cluster.cluster_id] = template

    def _mine(self, shape: str) -> Template:
        return self._by_content[_content_of(shape)]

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
