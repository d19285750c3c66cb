"""The community's rules in the user's data folder: which release is in force, and those before."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import msgspec
from filelock import FileLock, Timeout

from logwarden.core.errors import StateError, UsageError
from logwarden.core.settings import RULES, Settings

KEPT = 4
"""The release in force, and three to roll back to."""


class Release(msgspec.Struct, frozen=True):
    sha256: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")]
    """Of the archive."""
    origin: str
    installed: str
    rules: int

    @property
    def folder(self) -> Path:
        return data_folder() / self.sha256[:16]


def data_folder() -> Path:
    # Unlike Path.home, this does not fail for a container's account that has no home.
    usual = os.path.expanduser("~/.local/share")  # noqa: PTH111
    return Path(os.environ.get("XDG_DATA_HOME") or usual) / "logwarden/rules"


def releases() -> list[Release]:
    """The one in force comes last."""
    if not (path := release_list()).exists():
        return []
    try:
        return msgspec.json.decode(path.read_bytes(), type=list[Release])
    except msgspec.DecodeError as error:
        advice = "Delete it, and run `logwarden rules update`."
        raise StateError(f"{path} is damaged: {error}. {advice}") from error


def rule_folders(settings: Settings) -> list[Path]:
    """Of two rules with one id the later wins, so a download cannot replace a bundled rule."""
    community = [release.folder for release in releases()[-1:]]
    if community and not community[0].is_dir():
        raise StateError(f"{community[0]} is missing. Run `logwarden rules update` or `rollback`.")
    return [*community, RULES, *settings.rules]


@contextmanager
def changing() -> Iterator[list[Release]]:
    """Yields the releases to edit. One rename puts the edit in force, and a failure leaves all."""
    data_folder().mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(data_folder() / "lock").acquire(timeout=0)
    except Timeout:
        raise UsageError("Another command is changing the community's rules.") from None
    with lock:
        yield (edited := releases())
        with (draft := release_list().with_suffix(".new")).open("wb") as file:
            file.write(msgspec.json.format(msgspec.json.encode(edited[-KEPT:])))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(release_list())
        kept = {release.folder for release in edited[-KEPT:]}
        for path in data_folder().iterdir():
            if path.is_dir() and path not in kept:
                shutil.rmtree(path, ignore_errors=True)


def release_list() -> Path:
    return data_folder() / "releases.json"
