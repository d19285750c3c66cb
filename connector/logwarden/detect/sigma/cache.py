"""Parsed rules are kept, because pySigma takes seconds over a large set."""

import os
from collections.abc import Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from tempfile import NamedTemporaryFile

from msgspec import msgpack

from logwarden.detect.sigma.rules import RuleSet, rule_files
lazy from logwarden.detect.sigma.loading import load_rules

KEPT = 8


def cached_rules(folders: Sequence[Path]) -> RuleSet:
    """A cache that cannot be read or written only costs time."""
    path = None
    with suppress(OSError, RuntimeError, ValueError):
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        path = cache / "logwarden/rules" / _digest(folders)
        return msgpack.decode(path.read_bytes(), type=RuleSet)

    rule_set = load_rules(folders)
    with suppress(OSError):
        if path and path.name == _digest(folders):  # and no file was edited meanwhile
            _store(rule_set, path)
    return rule_set


def _digest(folders: Sequence[Path]) -> str:
    """Of the rules, and of the code that parses them."""
    digest, ours = blake2b(digest_size=16), sorted(Path(__file__).parent.glob("*.*"))
    for path in (*ours, *(path for folder in folders for path in rule_files(folder))):
        digest.update(bytes(path) + b"\0" + path.read_bytes())
    return digest.hexdigest()


def _store(rule_set: RuleSet, path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(msgpack.encode(rule_set))
    Path(file.name).replace(path)
    for old in sorted(path.parent.iterdir(), key=lambda each: each.stat().st_mtime)[:-KEPT]:
        old.unlink()
