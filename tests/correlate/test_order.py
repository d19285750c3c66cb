"""Alerts depend on which events were read, and not on how."""

from hypothesis import given, settings
from hypothesis import strategies as st

from logwarden.core.settings import Settings
from logwarden.runtime.pipeline import Pipeline
from logwarden.store.database import Database
from tests.logs import INJECTION, guesses, request, ssh, sudo


class Collected(dict):
    def write(self, writes):
        for kind, id, document, *_ in writes:
            if kind == "incidents" and document:
                del document["logwarden"]["former_ids"]  # the one trace of the order
            if kind != "templates":
                self[id] = document
        return [True] * len(writes)

    def standing(self):
        return {id: document for id, document in self.items() if document}


def run(batches, restart_at=-1):
    output = Collected()
    with Database() as database:
        for position, batch in enumerate(batches):
            if position in (0, restart_at):
                pipeline = Pipeline(Settings().without_llm(), database)
            pipeline.process(batch)
            pipeline.deliver(output)
    return output.standing()


seconds = st.integers(0, 1500) | st.integers(49_000, 51_000)
addresses = st.sampled_from(["203.0.113.1", "203.0.113.2"])
activities = st.one_of(
    st.builds(lambda n, t, a: guesses(n, t, address=a), st.integers(1, 8), seconds, addresses),
    st.builds(lambda t, a: [ssh("Accepted", t, "deploy", a)], seconds, addresses),
    st.builds(lambda t, a: [request(INJECTION, t, address=a)], seconds, addresses),
    st.builds(lambda t: [sudo("/bin/cat /etc/shadow", t)], seconds),
)


@settings(max_examples=25)
@given(st.lists(activities, min_size=4, max_size=14), st.randoms(use_true_random=True))
def test_order_batch_size_rereading_and_restarts_change_nothing(activities, rng):
    lines = [line for activity in activities for line in activity]
    records = [(f"doc/{number}", line) for number, line in enumerate(lines)]
    arrived = records + rng.choices(records, k=5)
    rng.shuffle(arrived)
    size = rng.randint(1, 9)
    batches = [arrived[start : start + size] for start in range(0, len(arrived), size)]

    assert run(batches, restart_at=rng.randrange(len(batches))) == run([records])
