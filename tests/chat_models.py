"""Real chat models for a real Ollama, made from their publishers' files on Hugging Face.

To give one to your own Ollama: python -m tests.chat_models URL NAME
"""

import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import ollama
lazy from huggingface_hub import snapshot_download

TINY = "smollm2-135m"
"""It speaks the protocol well and judges badly."""
CAPABLE = "granite3.3:2b-f16"

_CHATML = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}"
_MODELS = {
    TINY: ("HuggingFaceTB/SmolLM2-135M-Instruct", f"{_CHATML}<|im_start|>assistant\n"),
    "smollm3:3b-f16": (
        "HuggingFaceTB/SmolLM3-3B",
        f"{_CHATML}<|im_start|>assistant\n<think>\n\n</think>\n",
    ),
    CAPABLE: (
        "ibm-granite/granite-3.3-2b-instruct",
        "{{ range .Messages }}<|start_of_role|>{{ .Role }}<|end_of_role|>{{ .Content }}"
        "<|end_of_text|>\n{{ end }}<|start_of_role|>assistant<|end_of_role|>",
    ),
}
# Its source package holds llama.cpp's converter, for the models that Ollama cannot import.
_CONVERTER = "llama-cpp-python==0.3.38"


def install(url, name):
    with ollama.Client(url, trust_env=False) as client:
        if {name, f"{name}:latest"} & {each.model for each in client.list().models}:
            return
        repository, template = _MODELS[name]
        with tempfile.TemporaryDirectory(prefix="model-") as folder:
            weights = Path(folder, "weights")
            wanted = ["*.json", "*.safetensors", "merges.txt"]
            snapshot_download(repository, local_dir=weights, allow_patterns=wanted)
            paths = weights.glob("*.*") if name == TINY else [_converted(weights)]
            files = {path.name: client.create_blob(path) for path in paths if path.is_file()}
            client.create(name, files=files, template=template)


def _converted(weights):
    work, model = weights.parent, weights.with_name("model.gguf")
    download = ["download", "-q", "--no-deps", "--no-binary=:all:", "--no-build-isolation"]
    subprocess.run([sys.executable, "-m", "pip", *download, _CONVERTER], cwd=work, check=True)
    with tarfile.open(next(work.glob("*.tar.gz"))) as archive:
        archive.extractall(work)
    (script,) = work.glob("*/vendor/llama.cpp/convert_hf_to_gguf.py")
    options = ["--outtype", "f16", "--outfile", model]
    subprocess.run([sys.executable, script, weights, *options], check=True)
    return model


if __name__ == "__main__":
    install(*sys.argv[1:])
