"""Fetches a Hugging Face model, teaches it to follow each prompt with its answer, and saves it."""

import logging
import random
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch
from huggingface_hub import snapshot_download
from tokenizers import Regex, Tokenizer, pre_tokenizers
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForCausalLM, PreTrainedModel

from logwarden.core.errors import LlmError, UsageError
from logwarden.llm.client import Client
from logwarden.research.models.neural.training import DEVICE, Batch, Schedule, train

log = logging.getLogger(__name__)

TEMPLATE = "{{ .System }}{{ .Prompt }}"
# By default Ollama shuns words of the prompt, so a line holding "benign" would sway its answer.
PARAMETERS = {"repeat_penalty": 1.0}

_TOKENIZER = "tokenizer.json"
_DESCRIPTIONS = ("config.json", "tokenizer_config.json", "special_tokens_map.json")
_WEIGHTS = "model*.safetensors"

# Ollama knows how to cut text into words only by recognizing this rule, Qwen's, or a few others.
_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)


class Checkpoint:
    def __init__(self, base: str) -> None:
        """`base` is a folder, or a name on the hub."""
        wanted = [_TOKENIZER, *_DESCRIPTIONS, _WEIGHTS, f"{_WEIGHTS}.index.json"]
        try:
            is_local = Path(base).is_dir()
            folder = Path(base if is_local else snapshot_download(base, allow_patterns=wanted))
            self.network: PreTrainedModel = AutoModelForCausalLM.from_pretrained(
                folder,
                use_safetensors=True,
                trust_remote_code=False,
                dtype=torch.float32,
                attn_implementation="eager",  # quicker to train on short prompts
            )
            self.tokenizer = _tokenizer(folder / _TOKENIZER)
            self._descriptions = {
                path.name: path.read_bytes() for path in _matching(folder, *_DESCRIPTIONS)
            }
        except Exception as error:  # each library has errors of its own
            raise UsageError(f"Cannot load the base model {base}: {error}") from error

    @property
    def end_token(self) -> int:
        tokens: int | list[int] = self.network.config.eos_token_id
        return tokens if isinstance(tokens, int) else tokens[0]

    def save(self, out: Path) -> None:
        self.network.type(torch.float16)
        self.network.save_pretrained(out)
        self.tokenizer.save(str(out / _TOKENIZER))
        # As they were: Transformers renames settings that Ollama needs, such as rope_theta.
        for name, content in self._descriptions.items():
            (out / name).write_bytes(content)
        parameters = "".join(f"PARAMETER {name} {value}\n" for name, value in PARAMETERS.items())
        (out / "Modelfile").write_text(f'FROM .\nTEMPLATE "{TEMPLATE}"\n{parameters}')


def import_into(client: Client, name: str, folder: Path) -> None:
    try:
        client.create(
            name, _matching(folder, _TOKENIZER, *_DESCRIPTIONS, _WEIGHTS), TEMPLATE, PARAMETERS
        )
    except LlmError as error:
        retry = f"run `ollama create {name}` in {folder}"
        raise LlmError(f"{error}. The model is saved; to import it, {retry}.") from error


def _tokenizer(path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    rules = repr(tokenizer.pre_tokenizer)
    if "ByteLevel" in rules and "Split" not in rules:
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [
                pre_tokenizers.Split(Regex(_WORDS), "isolated"),
                pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
            ]
        )
    return tokenizer


def _matching(folder: Path, *patterns: str) -> Iterator[Path]:
    return (path for pattern in patterns for path in folder.glob(pattern))


BATCH_SIZE = 16
PROGRESS_BATCHES = 50

_UNSCORED = -100


class Exchange(NamedTuple):
    prompt: list[int]
    answer: list[int]


def teach(
    network: PreTrainedModel, exchanges: Sequence[Exchange], learning_rate: float, seed: int
) -> None:
    """One pass. Its last part is slower, so that the end does not rest on the last few batches."""
    _freeze_lower_half(network)
    by_length = sorted(exchanges, key=lambda each: len(each.prompt))
    batches = [
        _batch(by_length[start : start + BATCH_SIZE])
        for start in range(0, len(by_length), BATCH_SIZE)
    ]
    random.Random(seed).shuffle(batches)
    late = len(batches) * 7 // 10

    def told(places: range) -> Iterator[Batch]:
        for place in places:
            if place % PROGRESS_BATCHES == 0:
                log.info("Training: %d%% done.", 100 * place // len(batches))
            yield batches[place]

    for places, rate in ((range(late), 1), (range(late, len(batches)), 0.2)):
        schedule = Schedule(epochs=1, learning_rate=learning_rate * rate, seed=seed)
        train(lambda: network, partial(told, places), _loss, schedule)


def _freeze_lower_half(network: PreTrainedModel) -> None:
    """It saves half of the backward pass, and keeps what the model knows of words."""
    network.requires_grad_(False)
    layers = next(each for each in network.modules() if isinstance(each, nn.ModuleList))
    layers[len(layers) // 2 :].requires_grad_(True)


def _batch(exchanges: Sequence[Exchange]) -> Batch:
    """Padded on the left, so that only the last few positions need the costly output layer."""

    def padded(rows: list[list[int]], filler: int) -> Tensor:
        tensors = [torch.tensor(row) for row in rows]
        return pad_sequence(tensors, batch_first=True, padding_value=filler, padding_side="left")

    tokens = padded([each.prompt + each.answer[:-1] for each in exchanges], -1)
    return tokens.clamp(min=0), tokens >= 0, padded([each.answer for each in exchanges], _UNSCORED)


def _loss(network: PreTrainedModel, batch: Batch) -> Tensor:
    tokens, mask, answers = batch
    with torch.autocast(DEVICE.type, torch.bfloat16, enabled=_has_bfloat16()):
        logits = network(tokens, mask, logits_to_keep=answers.shape[1], use_cache=False).logits
    return nn.functional.cross_entropy(
        logits.float().flatten(0, 1), answers.flatten(), ignore_index=_UNSCORED
    )


def _has_bfloat16() -> bool:
    """Without instructions for it, it is far slower than float32."""
    if DEVICE.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
