"""Writes the settings reference and the command reference from the code: `make docs`."""

import ast
import inspect
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import click

from logwarden.cli import main
from logwarden.core.settings import Settings

REFERENCE = Path(__file__).parent / "reference"
NOTICE = "<!-- Written by docs/generate.py. Change the code, then run `make docs`. -->"

type Schema = dict[str, Any]

SETTINGS_INTRODUCTION = """\
# Settings

Settings come from a YAML file, which you name with `--config` or in `LOGWARDEN_CONFIG`. Environment
variables override the file, and a command's flags override both.
[deploy/logwarden.yml](../../deploy/logwarden.yml) is a file to start from.

A variable is named `LOGWARDEN_` and then the setting, with `__` for each dot: `ollama.model` is
`LOGWARDEN_OLLAMA__MODEL`. Give a list as JSON. An unknown setting in the file is an error, and all
mistakes are reported together."""

COMMANDS_INTRODUCTION = """\
# Commands

Every command takes `--help`, and `--config FILE` for a file of [settings](settings.md). The exit
status is 0 on success, 1 on failure, and 2 for wrong usage or wrong settings.

A `TIME` is written like `2026-03-01`, `2026-03-01T09:30:00+01:00`, `now` or `now-7d`, with the
units `s`, `m`, `h`, `d` and `w`. A time without a zone is read in the `timezone` setting. A range
includes `--from` and excludes `--to`."""

_TYPES = {
    "boolean": "true or false",
    "directory-path": "folder",
    "file-path": "file",
    "ipvanynetwork": "address or network",
    "object": "mapping",
    "password": "secret",
    "string": "text",
    "uri": "URL",
    "zoneinfo": "time zone",
}
_LIMITS = {
    "exclusiveMinimum": "above {}",
    "minimum": "at least {}",
    "maximum": "at most {}",
    "minLength": "at least {} characters",
    "maxLength": "at most {} characters",
}


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [
        f"| {' | '.join(cell.replace('|', r'\|') for cell in row)} |" for row in (headings, *rows)
    ]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])


def descriptions() -> dict[tuple[str, str], str]:
    """Each setting's docstring, by class and name. Pydantic could read them, but at every start."""
    found = {}
    for model in ast.parse(Path(inspect.getfile(Settings)).read_text()).body:
        for pair in pairwise(model.body if isinstance(model, ast.ClassDef) else ()):
            match pair:
                case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    found[model.name, name] = " ".join(text.split())
    return found


def type_of(schema: Schema) -> str:
    if "anyOf" in schema:
        return " or ".join(type_of(each) for each in schema["anyOf"] if each["type"] != "null")
    if "enum" in schema:
        return ", ".join(f"`{each}`" for each in schema["enum"])
    if schema["type"] == "array":
        return f"list of: {type_of(schema['items'])}"
    kind = schema.get("format", schema["type"])
    limits = [
        wording.format(schema[key])
        for key, wording in _LIMITS.items()
        if key in schema and kind != "uri" and (key, schema[key]) != ("minLength", 1)
    ]
    return ", ".join([_TYPES.get(kind, kind), *limits])


def default_of(name: str, model: Schema) -> str:
    if name in model.get("required", ()):
        return "required"
    if (value := model["properties"][name].get("default")) in (None, []):
        return ""
    # A long list of patterns needs places to wrap.
    text = value if isinstance(value, str) else json.dumps(value)
    return ", ".join(f"`{part}`" for part in text.split(","))


def settings_page() -> Iterator[str]:
    schema, described = Settings.model_json_schema(), descriptions()

    def section(model: Schema, path: str) -> Iterator[str]:
        rows, nested = [], []
        for name, field in model["properties"].items():
            if not (text := described.get((model["title"], name))):
                raise SystemExit(f"Give the setting {path}{name} a docstring.")
            if reference := field.get("items", field).get("$ref"):
                nested.append((name, text, "items" in field, reference.rpartition("/")[2]))
            else:
                rows.append((f"`{name}`", type_of(field), default_of(name, model), text))
        yield table(("Setting", "Type", "Default", "Meaning"), rows)
        for name, text, is_list, title in nested:
            yield f"## `{path}{name}`"
            yield f"{text} This is a list, and each entry has these keys." if is_list else text
            yield from section(schema["$defs"][title], f"{path}{name}.")

    yield SETTINGS_INTRODUCTION
    yield "## General"
    yield from section(schema, "")


def commands_in(group: click.Group, parent: click.Context) -> Iterator[click.Context]:
    for name, command in group.commands.items():
        context = click.Context(command, parent, name)
        if isinstance(command, click.Group):
            yield from commands_in(command, context)
        else:
            yield context


def commands_page() -> Iterator[str]:
    contexts = commands_in(main, click.Context(main, info_name="logwarden"))
    commands = {each.command_path.removeprefix("logwarden "): each for each in contexts}
    yield COMMANDS_INTRODUCTION
    yield ", ".join(f"[`{name}`](#{name.replace(' ', '-')})" for name in commands)
    for name, context in commands.items():
        command = context.command
        yield f"## `{name}`"
        yield inspect.cleandoc(command.help or "")
        usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
        yield f"```\n{usage}\n```"
        records = [
            each.get_help_record(context)
            for each in command.params
            if isinstance(each, click.Option) and each.name != "config"
        ]
        if rows := [
            (f"`{flags}`", " ".join(text.split())) for flags, text in filter(None, records)
        ]:
            yield table(("Option", "Meaning"), rows)


def pages() -> dict[Path, str]:
    return {
        REFERENCE / name: "\n\n".join([NOTICE, *blocks]) + "\n"
        for name, blocks in (("settings.md", settings_page()), ("commands.md", commands_page()))
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
