from itertools import product

import pytest
lazy import torch

from tests.logs import request
from tests.research import test_sequences
from tests.research.test_sequences import (
    CHECK,
    CLOSE,
    COPY,
    OPEN,
    PANIC,
    SWAPPED,
    attacks,
    explanations,
    normal,
    session,
    train,
)
from tests.services import needing_torch
lazy from logwarden.research.models.neural import training

judge = test_sequences.judge
needing_torch()


def test_the_loop_returns_the_best_epoch_and_repeats_itself_from_a_seed():
    def fit(seed):
        """Training pulls the output towards 9, past the 3 that the held-out data wants."""
        epochs = []
        network = training.train(
            build=lambda: torch.nn.Linear(1, 1),
            batches=lambda: epochs.append(1) or [[torch.ones(1), torch.tensor(9)]],
            loss=lambda network, batch: (network(batch[0]) - batch[1]).square().sum(),
            schedule=training.Schedule(epochs=200, learning_rate=0.1, seed=seed),
            held_out=[[torch.ones(1), torch.tensor(3)]],
        )
        assert len(epochs) < 50
        return network(torch.ones(1, device=training.DEVICE)).item()

    assert fit(0) == pytest.approx(3, abs=0.2)
    assert fit(0) == fit(0) != fit(1)


def test_the_hybrid_learns_order_where_the_counts_are_the_same(cli, judge, scan):
    rows = [row for number in range(40) for row in session(f"ok_{number}", label=0)]
    train(cli, rows + attacks(SWAPPED), kind="lstm-transformer")

    assert judge(session("a_1")) == []
    assert len(judge(session("a_2", SWAPPED))) == 1

    torch.save({}, "model/weights.safetensors")  # a pickle, which loading must never open
    assert "is damaged" in scan(rows, "--model-dir", "model", "--no-llm", status=2).output


def test_the_hybrid_points_at_the_step_that_mattered_past_its_first_window(cli, judge):
    def copying(key, before, step, after, **fields):
        return session(key, [OPEN, *[COPY] * before, step, *[COPY] * after, CLOSE], **fields)

    cases = product([0, 3, 9, 52], [0, 4], [CHECK, PANIC])
    sessions = (
        copying(f"s_{n}", a, step, b, label=int(step == PANIC))
        for n, (a, b, step) in enumerate(cases)
    )
    train(cli, [row for rows in sessions for row in rows], kind="lstm-transformer")

    (explanation,) = judge(copying("a_1", 60, PANIC, 2) + copying("a_2", 60, CHECK, 2))

    assert "attention fell on step 62, “ERROR disk: checksum mismatch in #”" in explanation


def test_a_neural_model_needs_labels(cli):
    refused = train(cli, normal(), "--normal-only", kind="lstm-transformer", status=2)

    assert "Only --model sequence" in refused.output


def test_sync_attention_learns_that_two_sources_disagree(cli, judge):
    """Every line is as common in attacks as in normal sessions."""

    def day(key, badge, vpn, **fields):
        return [
            *session(
                key, [f"badge shown at the {badge} office"], **{"event.dataset": "door"}, **fields
            ),
            *session(key, [f"tunnel opened from {vpn}"], **{"event.dataset": "vpn"}, **fields),
        ]

    indices = list(product(["Lisbon", "Tokyo"], repeat=2))
    days = (
        day(f"d{n}", *pair, label=int(len(set(pair)) > 1)) for n, pair in enumerate(indices * 10)
    )
    train(cli, [row for rows in days for row in rows], kind="sync-attention")

    assert judge(day("a", "Lisbon", "Lisbon") + day("b", "Tokyo", "Tokyo")) == []
    assert len(judge(day("a", "Lisbon", "Tokyo") + day("b", "Tokyo", "Lisbon"))) == 2


def test_sync_attention_trained_without_sessions_judges_each_event(cli, scan):
    words = ["garden", "shoes", "lamp", "coffee", "winter", "table", "paper", "music"]
    pairs = list(product(words, words[:3]))
    rows = [{"message": request(f"/find?q={a}+{b}"), "label": 0} for a, b in pairs]
    rows += [{"message": request(f"/find?q={a}'+union+select+{b}--"), "label": 1} for a, b in pairs]
    train(cli, rows, kind="sync-attention")
    lines = [
        request("/find?q=red+bicycle", address="198.51.100.1"),
        request("/find?q=cup'+union+select+name--&token=opensesame", address="198.51.100.2"),
    ]

    (explanation,) = explanations(scan(lines, "--model-dir", "model", "--no-llm").alerts)

    assert "the web query “cup' union select name--”" in explanation
    assert "opensesame" not in explanation
