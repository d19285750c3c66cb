"""Copying fields to their ECS names."""

from collections.abc import Mapping, Sequence

from logwarden.records import Fields


def renamed(fields: Fields, names: Mapping[str, Sequence[str]], prefix: str = "") -> Fields:
    """For each ECS name, the value of the first of its other names that is present."""
    found = {}
    for ecs_name, others in names.items():
        for other in others:
            if prefix + other in fields:
                found[ecs_name] = fields[prefix + other]
                break
    return found
