"""Loads a Hugging Face model, fine-tunes it on prompts and answers, and exports it to Ollama."""

import logging
import random
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import batched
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

BATCH_SIZE = 16
PROGRESS_BATCHES = 50

TEMPLATE = "{{ .System }}{{ .Prompt }}"
# By default Ollama penalizes the prompt's words, so "benign" in a log line would sway the answer.
PARAMETERS = {"repeat_penalty": 1.0}

_TOKENIZER = "tokenizer.json"
_CONFIG_FILES = ("config.json", "tokenizer_config.json", "special_tokens_map.json")
_WEIGHTS = "model*.safetensors"
_UNSCORED = -100

# Qwen's pre-tokenizer pattern, which is one of the few that Ollama recognizes.
_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)


class TokenizedExample(NamedTuple):
    prompt: list[int]
    answer: list[int]


class Checkpoint:
    def __init__(self, base: str) -> None:
        """`base` is a folder, or a name on the hub."""
        wanted = [_TOKENIZER, *_CONFIG_FILES, _WEIGHTS, f"{_WEIGHTS}.index.json"]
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
            self._configs = {
                path.name: path.read_bytes() for path in _matching(folder, *_CONFIG_FILES)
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
        # Transformers renames settings that Ollama needs, such as rope_theta, so restore them.
        for name, content in self._configs.items():
            (out / name).write_bytes(content)
        parameters = "".join(f"PARAMETER {name} {value}\n" for name, value in PARAMETERS.items())
        (out / "Modelfile").write_text(f'FROM .\nTEMPLATE "{TEMPLATE}"\n{parameters}')


def import_into(client: Client, name: str, folder: Path) -> None:
    try:
        client.create(
            name, _matching(folder, _TOKENIZER, *_CONFIG_FILES, _WEIGHTS), TEMPLATE, PARAMETERS
        )
    except LlmError as error:
        retry = f"run `ollama create {name}` in {folder}"
        raise LlmError(f"{error}. The model is saved; to import it, {retry}.") from error


def fine_tune(
    network: PreTrainedModel, examples: Sequence[TokenizedExample], learning_rate: float, seed: int
) -> None:
    """Train for one epoch, with a lower learning rate at the end so that the result is stable."""
    _freeze_lower_half(network)
    by_length = sorted(examples, key=lambda each: len(each.prompt))
    batches = list(map(_batch, batched(by_length, BATCH_SIZE, strict=False)))
    random.Random(seed).shuffle(batches)
    late = len(batches) * 7 // 10

    def with_progress(indices: range) -> Iterator[Batch]:
        for index in indices:
            if index % PROGRESS_BATCHES == 0:
                log.info("Training: %d%% done.", 100 * index // len(batches))
            yield batches[index]

    for indices, rate in ((range(late), 1), (range(late, len(batches)), 0.2)):
        schedule = Schedule(epochs=1, learning_rate=learning_rate * rate, seed=seed)
        train(lambda: network, partial(with_progress, indices), _loss, schedule)


def _freeze_lower_half(network: PreTrainedModel) -> None:
    """Train only the upper layers, which halves the backward pass and limits forgetting."""
    network.requires_grad_(False)
    layers = next(each for each in network.modules() if isinstance(each, nn.ModuleList))
    layers[len(layers) // 2 :].requires_grad_(True)


def _batch(examples: Sequence[TokenizedExample]) -> Batch:
    """Pad on the left, so that only the last few positions need the costly output layer."""

    def padded(rows: list[list[int]], filler: int) -> Tensor:
        tensors = [torch.tensor(row) for row in rows]
        return pad_sequence(tensors, batch_first=True, padding_value=filler, padding_side="left")

    tokens = padded([each.prompt + each.answer[:-1] for each in examples], -1)
    return tokens.clamp(min=0), tokens >= 0, padded([each.answer for each in examples], _UNSCORED)


def _loss(network: PreTrainedModel, batch: Batch) -> Tensor:
    tokens, mask, answers = batch
    with torch.autocast(DEVICE.type, torch.bfloat16, enabled=_has_bfloat16()):
        logits = network(tokens, mask, logits_to_keep=answers.shape[1], use_cache=False).logits
    return nn.functional.cross_entropy(
        logits.float().flatten(0, 1), answers.flatten(), ignore_index=_UNSCORED
    )


def _has_bfloat16() -> bool:
    """Whether the hardware supports bfloat16. Emulated, it is far slower than float32."""
    if DEVICE.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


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
