"""Which files of a folder are rules."""

from pathlib import Path


def rule_files(folder: Path) -> list[Path]:
    if (folder / "rules/windows").is_dir() and (folder / "deprecated").is_dir():
        # SigmaHQ's repository also holds retired rules, hunting queries and test data.
        return rule_files(folder / "rules") + rule_files(folder / "rules-emerging-threats")
    visible = (
        path
        for path in folder.rglob("*")
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )
    return sorted(path for path in visible if path.suffix.lower() in (".yml", ".yaml"))
