"""A Hugging Face model's files: fetched, and saved so that Ollama reads text as training did."""

from collections.abc import Iterator
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from tokenizers import Regex, Tokenizer, pre_tokenizers
from transformers import AutoModelForCausalLM, PreTrainedModel

from logwarden.errors import LlmError, UsageError
from logwarden.llm.client import Client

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
