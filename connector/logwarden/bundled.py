"""Folders that stand at the top of the source tree, and inside the package in a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parents[1]

KIBANA = _ROOT / "kibana" / "generated"
RULES = _ROOT / "rules"
TEMPLATES = _ROOT / "templates"
