"""Installs a release of the community's rules: fetching it, unpacking it and checking it."""

import gzip
import hashlib
import io
import lzma
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple

import httpx

from logwarden.core.clock import as_iso, now
from logwarden.core.display import shorten
from logwarden.core.errors import InputError, RuleError, UsageError
from logwarden.detect.sigma.community import Release, changing, data_folder
from logwarden.detect.sigma.loading import load_rules
from logwarden.detect.sigma.rules import rule_files

RELEASES = "https://github.com/SigmaHQ/sigma/releases"
# SigmaHQ's whole repository is about a tenth of each of these.
MAX_ARCHIVE = 200_000_000
MAX_UNPACKED = 1_000_000_000
MAX_MEMBERS = 100_000
MAX_FILE = 5_000_000

_TAG = re.compile(r"r\d{4}-\d\d-\d\d")
_WANTED = re.compile(r"\.ya?ml$|(?:^|/)licen[cs]e[^/]*$", re.IGNORECASE)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_DAMAGED = (
    *(tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, lzma.LZMAError),
    *(EOFError, ValueError, RuntimeError),  # the last, for an encrypted or unusual zip
)


class Update(NamedTuple):
    release: Release
    is_new: bool
    left_out: list[str]
    """Why each rule that cannot run does not."""


def address_of(source: str, package: str) -> str:
    """`source` is `latest`, a release's tag, or already a URL or a file."""
    if source == "latest":
        return f"{RELEASES}/latest/download/sigma_{package}.zip"
    return f"{RELEASES}/download/{source}/sigma_{package}.zip" if _TAG.fullmatch(source) else source


def install(address: str, sha256: str | None) -> Update:
    is_url = "://" in address
    content = _download(address, is_pinned=bool(sha256)) if is_url else _read(Path(address))
    origin = _shown(address) if is_url else str(Path(address).resolve())
    if (digest := hashlib.sha256(content).hexdigest()) != (sha256 or digest).lower():
        raise InputError(f"The SHA-256 of {origin} is {digest}, not the one given.")
    with changing() as releases, TemporaryDirectory(dir=data_folder()) as draft:
        if releases and releases[-1].sha256 == digest and releases[-1].folder.is_dir():
            return Update(releases[-1], False, [])
        root = _unpacked(content, Path(draft) / "release", origin)
        rules, left_out = _without_broken_rules(root, origin)
        release = Release(digest, origin, as_iso(now()), rules)
        shutil.rmtree(release.folder, ignore_errors=True)
        root.rename(release.folder)
        releases[:] = [*(each for each in releases if each.sha256 != digest), release]
    return Update(release, True, left_out)


def roll_back() -> Release | None:
    """Removes the release in force, and returns the one that takes its place."""
    with changing() as releases:
        if not releases:
            raise UsageError("No community rules are installed.")
        releases.pop()
    return releases[-1] if releases else None


def _shown(url: str) -> str:
    """Without the password or token that it may hold."""
    return re.sub(r"(?<=://)[^/]*@|[?#].*", "", url)


def _read(path: Path) -> bytes:
    if not path.is_file():
        raise UsageError(f"{path} is not an archive, a URL or a release such as r2026-01-01.")
    if path.stat().st_size > MAX_ARCHIVE:
        raise _too_large(str(path))
    return path.read_bytes()


def _download(url: str, is_pinned: bool) -> bytes:
    def refuse_plain_http(request: httpx.Request) -> None:  # called for each redirect too
        if request.url.scheme == "http" and request.url.host not in _LOOPBACK and not is_pinned:
            shown = _shown(str(request.url))
            raise UsageError(f"{shown} could be altered on its way. Use https, or give --sha256.")

    content, hooks = bytearray(), {"request": [refuse_plain_http]}
    try:
        with (
            httpx.Client(follow_redirects=True, timeout=60, event_hooks=hooks) as client,
            client.stream("GET", url, headers={"accept-encoding": "identity"}) as response,
        ):
            if not response.is_success:
                raise InputError(f"{_shown(url)} answered with status {response.status_code}.")
            for chunk in response.iter_raw():
                content += chunk
                if len(content) > MAX_ARCHIVE:
                    raise _too_large(_shown(url))
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise InputError(f"Cannot fetch {_shown(url)}: {error}") from error
    return bytes(content)


def _too_large(origin: str) -> InputError:
    return InputError(f"{origin} is far larger than any set of rules.")


def _unpacked(content: bytes, into: Path, origin: str) -> Path:
    """Writes the rules and the licence as plain files, and returns the folder that holds them."""
    into.mkdir()
    total = 0
    try:
        for count, (name, size, open_file) in enumerate(_members(content)):
            path, total = PurePosixPath(name.replace("\\", "/")), total + size
            if path.is_absolute() or ".." in path.parts or ":" in name[:2]:
                raise InputError(f"{origin} holds {shorten(name, 80)}, which leads outside it.")
            is_wanted = open_file and _WANTED.search(name)
            if count >= MAX_MEMBERS or total > MAX_UNPACKED or (is_wanted and size > MAX_FILE):
                raise _too_large(origin)
            if open_file and is_wanted and (file := open_file()):
                (into / path).parent.mkdir(parents=True, exist_ok=True)
                with file:
                    (into / path).write_bytes(file.read(MAX_FILE))
    except _DAMAGED as error:
        raise InputError(f"{origin} is not a whole zip or tar archive.") from error
    # GitHub puts a repository in one folder, in which `rule_files` must see SigmaHQ's layout.
    entries = list(into.iterdir())
    return entries[0] if len(entries) == 1 and entries[0].is_dir() else into


def _members(content: bytes) -> Iterator[tuple[str, int, Callable[[], IO[bytes] | None] | None]]:
    """Each name and size, and for a regular file a way to open it. Links are never followed."""
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as zipped:
            for info in zipped.infolist():
                yield (
                    info.filename,
                    info.file_size,
                    None if info.is_dir() else partial(zipped.open, info),
                )
    else:
        with tarfile.open(fileobj=io.BytesIO(content)) as tar:
            for member in tar:
                yield (
                    member.name,
                    member.size,
                    partial(tar.extractfile, member) if member.isfile() else None,
                )


def _without_broken_rules(root: Path, origin: str) -> tuple[int, list[str]]:
    """Deletes the files that cannot run, which every later command would warn of."""
    files, left_out = rule_files(root), []
    while (rule_set := load_rules([root])).problems:
        broken = [it for it in files if any(str(it) in problem for problem in rule_set.problems)]
        left_out += [problem.replace(f"{root}/", "") for problem in rule_set.problems]
        if not broken or 2 * len(left_out) > len(files):
            raise RuleError(f"Most of {origin} cannot run, such as {left_out[0]}")
        for path in broken:  # a correlation in another file may fail in turn
            path.unlink()
    if not rule_set.rules:
        raise RuleError(f"{origin} holds no Sigma rule.")
    return len(rule_set.rules) + len(rule_set.correlations), left_out
