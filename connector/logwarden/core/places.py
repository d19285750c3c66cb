"""Where an address is: as the event says, or else as the user's MMDB files do."""

from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_network
from pathlib import Path
from typing import Any

lazy import maxminddb

from logwarden.core.addresses import is_internal
from logwarden.core.errors import UsageError
from logwarden.core.records import Fields

COUNTRY, NETWORK = "source.geo.country_iso_code", "source.as.number"
_NORTH, _EAST = "source.geo.location.lat", "source.geo.location.lon"
# Where MaxMind and DB-IP keep each value, and then where IPinfo does.
_IN_A_RECORD = {
    COUNTRY: (("country", "iso_code"), ("country_code",)),
    NETWORK: (("autonomous_system_number",), ("asn",)),
    _NORTH: (("location", "latitude"),),
    _EAST: (("location", "longitude"),),
}


class Places:
    def __init__(self, files: Sequence[Path] = ()) -> None:
        self._databases = [_open(path) for path in files]

    def locate(self, fields: Fields) -> None:
        """Sets `logwarden.place`, such as `NO 59.9 10.7`, with as much as is known."""
        if not (address := fields.get("source.ip")) or is_internal(address):
            return
        for database in self._databases:
            with suppress(ValueError):  # an IPv6 address, and a file for IPv4
                record = database.get(address)
                for name, paths in _IN_A_RECORD.items():
                    for value in filter(None, (_dig(record, path) for path in paths)):
                        fields.setdefault(name, value)
        if place := str(fields.get(COUNTRY, "")).upper() + _coordinates(fields):
            fields["logwarden.place"] = place


def network_of(fields: Fields) -> str:
    """The autonomous system of the source address, or without one, its neighbourhood."""
    if number := fields.get(NETWORK):
        return f"AS{str(number)[:12].removeprefix('AS')}"
    address = fields["source.ip"]
    return str(ip_network((address, 32 if ":" in address else 16), strict=False))


def _open(path: Path) -> maxminddb.Reader:
    try:
        return maxminddb.open_database(path, maxminddb.MODE_MEMORY)
    except (OSError, maxminddb.InvalidDatabaseError) as error:
        raise UsageError(f"{path} is not an MMDB file that can be read: {error}") from None


def _dig(record: Any, path: tuple[str, ...]) -> object:
    for key in path:
        record = record.get(key) if isinstance(record, dict) else None
    return record


def _coordinates(fields: Fields) -> str:
    """ECS also allows `"lat,lon"` and `[lon, lat]`. Services write 0, 0 for an unknown place."""
    point = fields.get("source.geo.location", [fields.get(_EAST), fields.get(_NORTH)])
    try:
        north, east = map(float, point.split(",") if type(point) is str else point[::-1])
    except TypeError, ValueError, OverflowError:
        return ""
    return (
        f" {north:.1f} {east:.1f}" if (north or east) and abs(north) <= 90 >= abs(east) / 2 else ""
    )
