import random
import subprocess
import sys

import httpx
import pytest
from huggingface_hub import snapshot_download
lazy import torch
lazy from transformers import LlamaConfig, LlamaForCausalLM

from logwarden.core.errors import InputError, LlmError, UsageError
from logwarden.core.model_card import read_card
from logwarden.core.settings import Settings
from logwarden.llm.calibration import probes
from logwarden.research.models.base import Item
from tests.logs import syslog
from tests.parsers.test_normalize import event
from tests.services import needing_torch
lazy from logwarden.research.tuning.job import (
    BASE,
    Recipe,
    TuningExample,
    interleaved,
    labelled_examples,
    tune,
)
lazy from logwarden.research.tuning.training import Checkpoint

needing_torch()

NAME = "logwarden-judge-test"
WORDS = ["red", "green", "old", "new", "big", "small", "cold", "warm", "east", "west"]


def line(adjectives, is_attack):
    """Only this site's labels say that a door is bad and a window is not."""
    return syslog("app", f"{' '.join(adjectives)} {'door' if is_attack else 'window'}")


def items(count):
    rng = random.Random(0)
    labels = [bool(number % 2) for number in range(count)]
    return [Item("", [event(line(rng.sample(WORDS, 2), label))], label) for label in labels]


@pytest.fixture
def tiny_base(tmp_path):
    """A Llama with random weights."""
    folder = tmp_path / "base"
    snapshot_download(BASE, local_dir=folder, allow_patterns=["tokenizer*.json"])
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 2}
    config = LlamaConfig(
        vocab_size=49152, num_hidden_layers=2, eos_token_id=2, tie_word_embeddings=True, **sizes
    )
    network = LlamaForCausalLM(config)
    network.model.norm.weight.data *= 10  # it is not trained, and at 1 no answer could be sure
    network.save_pretrained(folder)
    return folder


def test_a_tuned_model_raises_what_only_the_labels_call_hostile(
    real_ollama, ollama_url, tiny_base, tmp_path, scan, monkeypatch
):
    out, recipe = tmp_path / "model", Recipe(tokens=60_000, learning_rate=3e-3)

    tune(items(1000), out, Settings(), base=str(tiny_base), name=NAME, recipe=recipe)

    card = read_card(out)
    assert (card.kind, card.metrics["f1"]) == ("llm", 1)
    monkeypatch.setenv("LOGWARDEN_OLLAMA__QUALIFY", "false")
    lines = [line(["red", "red"], True), line(["old"], False)]
    door, window = scan(lines, "--model-dir", out).verdicts
    assert (door["label"], door["by"], window["label"]) == ("malicious", f"llm:{NAME}", "benign")
    assert door["score"] > 0.7

    text = 'Log: "GET /?q=1\' or (2=2)-- $HOME" <b>\nAttack?'
    body = {"model": NAME, "prompt": text, "stream": False, "options": {"num_predict": 1}}
    reply = httpx.post(f"{ollama_url}/api/generate", json=body, trust_env=False, timeout=60).json()
    assert reply["prompt_eval_count"] == len(Checkpoint(str(out)).tokenizer.encode(text))


def test_without_ollama_it_stops_before_anything_is_loaded(tmp_path):
    with pytest.raises(LlmError, match="No Ollama answers"):
        tune(items(4), tmp_path / "model", Settings(), base=str(tmp_path))


def test_a_name_that_would_get_the_wrong_prompt_is_refused(cli, tmp_path):
    (tmp_path / "in.csv").write_text("message,label\nold door,1\nold window,0\n")

    result = cli("train", "in.csv", "--model", "llm", "--name", "phi3", "--out", "judge", status=2)

    assert "name must be logwarden-judge" in result.output


def test_one_label_is_not_enough(tmp_path):
    with pytest.raises(InputError, match="both attacks and ordinary"):
        tune(items(1), tmp_path, Settings())


def test_pickled_weights_are_refused(llm, tmp_path):
    network = LlamaForCausalLM(LlamaConfig(vocab_size=8, hidden_size=64, num_hidden_layers=0))
    network.config.save_pretrained(tmp_path)
    torch.save(network.state_dict(), tmp_path / "pytorch_model.bin")

    with pytest.raises(UsageError, match=r"Cannot load the base model.*safetensors"):
        tune(items(4), tmp_path / "model", Settings(), base=str(tmp_path))


def test_a_missing_extra_gives_the_install_command():
    code = "import sys; sys.modules['transformers'] = None; import logwarden.research.tuning.job"

    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)

    assert "pip install '.[neural]'" in result.stderr


def test_no_calibration_probe_is_trained_on():
    asked = [
        TuningExample(probe.sample.text, True, "") for each in probes().values() for probe in each
    ]

    examples = interleaved([[*asked, TuningExample("other", True, "")]], random.Random(0))

    assert {example.text for example in examples} == {"other"}


def test_a_rare_kind_is_trained_on_however_early_the_training_stops():
    common = [TuningExample(word, False, "web") for word in WORDS * 100]

    examples = list(
        interleaved([[*common, TuningExample("rare", True, "command")]], random.Random(0))
    )

    assert "rare" in [example.text for example in examples[:2]]


def test_events_that_differ_only_in_numbers_are_one_example_with_the_commonest_label():
    labels = [True, False, False]
    alike = [Item("", [event(f"job {n} ended")], label) for n, label in enumerate(labels)]

    assert [example.is_attack for example in labelled_examples(alike)] == [False]
