"""A generated week of a 200-person company, with three intrusions: python -m benchmarks.company

The same hand wrote the rules and this generator, so it shows that the parts work together and that
the noise that was thought of stays quiet. It says nothing about noise that was not thought of.
"""

import json
import random
import subprocess
import tempfile
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.timing import LOGWARDEN

MONDAY = datetime(2026, 3, 2, tzinfo=UTC)
MINUTE, HOUR, DAY = 60, 3600, 86_400
MEDIUM = 47


class Place(NamedTuple):
    ip: str
    network: int
    country: str
    north: float
    east: float


OFFICE = Place("192.0.2.10", 64500, "DE", 52.5, 13.4)
VPN = Place("192.0.2.200", 64510, "US", 39.0, -77.5)
ABROAD = [("FR", 48.9, 2.4), ("ES", 40.4, -3.7), ("US", 40.7, -74.0), ("JP", 35.7, 139.7)]
ADMINISTRATORS, DEVELOPERS = range(3), range(3, 30)
FILE_WORK = ("FileAccessed", "FileDownloaded", "FileDeleted")
AWS_READS = ("DescribeInstances", "ListBuckets", "GetCallerIdentity", "DescribeLogGroups")
AWS_CHANGES = ("CreateRole", "PutRolePolicy", "UpdateFunctionCode20150331v2", "StartSession")
DIRECTORY_CHANGES = ("Add user.", "Reset user password.", "Add member to group.", "Update user.")


def iso(second):
    return (MONDAY + timedelta(seconds=second)).isoformat()


def mail(user):
    return f"{user}@corp.example"


def entra(second, user, place, code=0):
    location = {"countryOrRegion": place.country}
    location["geoCoordinates"] = {"latitude": place.north, "longitude": place.east}
    details = {"userPrincipalName": mail(user), "ipAddress": place.ip, "location": location}
    details |= {"autonomousSystemNumber": place.network, "status": {"errorCode": code}}
    head = {"time": iso(second), "operationName": "Sign-in activity", "category": "SignInLogs"}
    return second, head | {"tenantId": "corp", "properties": details}


def okta(second, user, place, action="user.session.start", result="SUCCESS"):
    where = {"geolocation": {"lat": place.north, "lon": place.east}}
    return second, {
        "published": iso(second),
        "eventType": action,
        "actor": {"alternateId": mail(user), "type": "User"},
        "client": {"ipAddress": place.ip, "geographicalContext": where},
        "securityContext": {"asNumber": place.network},
        "outcome": {"result": result},
    }


def office_365(second, user, place, operation, workload="SharePoint", **parameters):
    return second, {
        "CreationTime": iso(second),
        "Operation": operation,
        "Workload": workload,
        "UserId": mail(user),
        "ClientIP": place.ip,
        "Parameters": [{"Name": name, "Value": it} for name, it in parameters.items()],
    }


def aws(second, user, place, action, **parameters):
    arn = f"arn:aws:sts::111122223333:assumed-role/Engineer/{mail(user)}"
    return second, {
        "eventTime": iso(second),
        "eventSource": "aws.amazonaws.com",
        "eventName": action,
        "sourceIPAddress": place.ip,
        "userIdentity": {"type": "AssumedRole", "arn": arn},
        "requestParameters": parameters,
    }


def github(second, user, place, action, repository):
    record = {"actor": user, "action": action, "repo": f"corp/r{repository}", "actor_ip": place.ip}
    return second, record | {"created_at": iso(second)}


def kubernetes(second, user, place, verb, resource, **target):
    return second, {
        "requestReceivedTimestamp": iso(second),
        "verb": verb,
        "user": {"username": mail(user)},
        "sourceIPs": [place.ip],
        "objectRef": {"resource": resource, "namespace": "shop", **target},
        "responseStatus": {"code": 200},
    }


def zeek(second, source, destination, port, **more):
    ends = {"id.orig_h": source, "id.orig_p": 50000, "id.resp_h": destination, "id.resp_p": port}
    return second, {"ts": iso(second), "uid": "C1", "proto": "tcp"} | ends | more


def connection(second, source, destination, port=443, state="SF", sent=900, **more):
    return zeek(second, source, destination, port, conn_state=state, orig_bytes=sent, **more)


def lookup(second, source, name):
    return zeek(second, source, "10.0.0.2", 53, query=name, qtype_name="A", proto="udp")


def ssh(second, host, result, user, address):
    line = f"{iso(second)} {host} sshd[7]: {result} for {user} from {address} port 40220 ssh2"
    return second, {"message": line}


def request(second, address, path, status=200):
    stamp = f"{MONDAY + timedelta(seconds=second):%d/%b/%Y:%H:%M:%S} +0000"
    line = f'{address} - - [{stamp}] "GET {path} HTTP/1.1" {status} 512 "-" "Mozilla/5.0"'
    return second, {"host": {"name": "web01"}, "message": line}


def stranger(rng):
    address = f"{rng.randrange(11, 99)}.{rng.randrange(256)}.{rng.randrange(256)}.7"
    return Place(address, rng.randrange(1000, 60000), "SG", 1.3, 103.8)


def workstation(person):
    return f"10.1.0.{person + 20}"


def working_day(rng, person, day):
    user, begin = f"u{person}", day * DAY + rng.gauss(8, 0.8) * HOUR
    home = Place(f"198.18.{person}.{day // 3 + 1}", 64520 + person % 6, "DE", 52.4, 13.1)
    phone = Place(f"198.19.{rng.randrange(256)}.{rng.randrange(256)}", 64530, "DE", 50.1, 8.7)
    place = rng.choices((OFFICE, home), (3, 2))[0]
    if person % 25 == 7 and day >= 2:  # on a trip
        place = phone = Place(f"203.0.113.{person}", 64600 + person, *ABROAD[person % 4])
    elif person % 40 == 9:  # a customer's VPN, which comes out on another continent
        phone = VPN

    def sometime():
        return begin + rng.uniform(0.1, 9) * HOUR

    for typo in range(rng.choices((0, 1, 2, 5), (85, 10, 4, 1))[0]):
        yield entra(begin - 10 * (typo + 1), user, place, 50126)
    yield entra(begin - 3, user, place, 50074)
    yield from (entra(begin, user, place), okta(begin + 60, user, place))
    if rng.random() < 0.05:
        yield okta(sometime(), user, place, "user.mfa.okta_verify.deny_push")
    yield from (entra(sometime(), user, rng.choice((place, phone))) for _ in range(6))
    for operation in rng.choices(FILE_WORK, (9, 3, 1), k=25):
        yield office_365(sometime(), user, place, operation)
    if rng.random() < 0.02:
        yield office_365(sometime(), user, place, "New-InboxRule", "Exchange", MoveToFolder="News")
    if person in ADMINISTRATORS:
        for operation in rng.choices(DIRECTORY_CHANGES, k=4):
            yield office_365(sometime(), user, place, operation, "AzureActiveDirectory")
        yield from (aws(sometime(), user, place, it) for it in rng.choices(AWS_CHANGES, k=4))
        yield kubernetes(sometime(), user, place, "create", "pods", subresource="exec")
    if person in DEVELOPERS or person in ADMINISTRATORS:
        yield from (aws(sometime(), user, place, it) for it in rng.choices(AWS_READS, k=20))
        yield aws(sometime(), user, place, "GetSecretValue", secretId=f"s{rng.randrange(30)}")
        yield kubernetes(sometime(), user, place, "list", "pods")
        for action in rng.choices(("git.clone", "git.push", "pull_request.create"), k=8):
            yield github(sometime(), user, place, action, rng.randrange(60))
        yield ssh(sometime(), "bastion", "Accepted publickey", user, workstation(person))
    if place == OFFICE:
        yield from browsing(rng, workstation(person), begin, sometime)


def browsing(rng, source, begin, sometime):
    for _ in range(60):
        site, second = int(rng.paretovariate(0.4)) % 5000, sometime()
        yield lookup(second, source, f"www.site{site}.example")
        state = rng.choices(("SF", "S0"), (50, 1))[0]
        yield connection(second, source, f"100.{site // 250}.{site % 250}.1", state=state)
    for minute in range(0, 480, 10):  # the chat program that everyone runs
        yield connection(begin + minute * MINUTE, source, "104.0.0.1")
    if rng.random() < 0.3:  # a video call
        relay = f"104.1.0.{rng.randrange(256)}"
        yield connection(sometime(), source, relay, 8801, sent=600_000_000, proto="udp")
    if rng.random() < 0.003:  # a program that only this person runs
        server = f"104.2.0.{rng.randrange(256)}"
        yield from (connection(begin + n * 5 * MINUTE, source, server) for n in range(90))


def background(rng, day):
    """The internet, a backup, and a phone that still has last month's password."""
    start = day * DAY
    for _ in range(25):
        address, second = stranger(rng).ip, start + rng.uniform(0, DAY)
        for n in range(rng.choice((3, 8, 60))):
            user = rng.choice(("root", "invalid user admin", f"invalid user test{n}"))
            yield ssh(second + 4 * n, "bastion", "Failed password", user, address)
    for _ in range(6):
        address, second = stranger(rng).ip, start + rng.uniform(0, DAY)
        yield from (request(second + n, address, f"/old{n}.php", 404) for n in range(40))
        yield from (connection(second, address, "10.0.0.80", n, "REJ") for n in range(1, 40))
    for _ in range(3000):
        yield request(start + rng.uniform(0, DAY), stranger(rng).ip, f"/p/{rng.randrange(300)}")
    for _ in range(80):
        yield entra(start + rng.uniform(0, DAY), f"u{rng.randrange(200)}", stranger(rng), 50126)
    yield connection(start + 2 * HOUR, "10.0.0.9", "104.3.0.1", sent=9_000_000_000)
    yield from (entra(start + n * 20 * MINUTE, "u150", OFFICE, 50126) for n in range(72))


def mailbox_fraud(rng):
    second, attacker, user = 2 * DAY + 3 * HOUR, stranger(rng), f"u{rng.randrange(60, 100, 5)}"
    for n in range(30):
        yield entra(second + n * MINUTE, f"u{100 + n}", attacker, 50126)
    yield entra(second + 31 * MINUTE, user, attacker)
    rule = {"Name": ".", "SubjectContainsWords": "invoice", "ForwardTo": "x@mail.example"}
    yield office_365(second + HOUR, user, attacker, "New-InboxRule", "Exchange", **rule)
    for n in range(300):
        yield office_365(second + 5 * HOUR + n, user, attacker, "FileDownloaded")


def cloud_theft(rng):
    second, user = 3 * DAY + 21 * HOUR, f"u{rng.randrange(10, 30)}"
    attacker, server = stranger(rng), stranger(rng)
    for n in range(7):
        yield okta(second + n * MINUTE, user, attacker, "user.mfa.okta_verify.deny_push")
    yield okta(second + 8 * MINUTE, user, attacker)
    yield from (github(second + HOUR + n, user, server, "git.clone", n) for n in range(45))
    second += 3 * HOUR
    yield from (
        aws(second + n, user, server, "GetSecretValue", secretId=f"s{n}") for n in range(30)
    )
    yield aws(second + 600, user, server, "CreateAccessKey", userName="backup")
    yield aws(second + 900, user, server, "ModifyDBSnapshotAttribute", valuesToAdd=["444455556666"])
    yield aws(second + 1200, user, server, "StopLogging")


def implant(rng):
    second, source, server = (
        4 * DAY + 9 * HOUR,
        workstation(rng.randrange(40, 200)),
        stranger(rng).ip,
    )
    calls = (second + 90 * n + rng.uniform(-10, 10) for n in range(200))
    yield from (connection(call, source, server) for call in calls)
    second += 2 * HOUR
    yield from (connection(second + n, source, f"10.0.0.{n}", 22, "S0") for n in range(10, 90))
    for n in range(25):
        yield ssh(second + 600 + 3 * n, "db01", "Failed password", "backup", source)
    yield ssh(second + 680, "db01", "Accepted password", "backup", source)
    for n in range(400):
        yield lookup(second + HOUR + n, source, f"{rng.randbytes(15).hex()}.t.sync.example")
    yield connection(second + 2 * HOUR, source, server, sent=2_000_000_000)


INTRUSIONS = (mailbox_fraud, cloud_theft, implant)


def week(seed):
    """Each record in time order, with the intrusion that it belongs to."""
    rng, records = random.Random(seed), []
    for day in range(7):
        staff = range(200) if day < 5 else rng.sample(range(200), 10)
        ordinary = [*background(rng, day), *(it for p in staff for it in working_day(rng, p, day))]
        records += ((*record, None) for record in ordinary)
    records += ((*record, each.__name__) for each in INTRUSIONS for record in each(rng))
    return [record[1:] for record in sorted(records, key=lambda record: record[0])]


@click.command()
@click.option("--seed", default=0, show_default=True)
def main(seed):
    records = week(seed)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "week.ndjson")
        path.write_text("".join(f"{json.dumps(record)}\n" for record, _ in records))
        command = [*LOGWARDEN, "scan", path, "--out", folder, "--no-llm"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        alerts, incidents = (
            list(map(json.loads, Path(folder, f"{kind}.ndjson").read_bytes().splitlines()))
            for kind in ("alerts", "incidents")
        )
    parts = {}
    for alert in alerts:
        lines = (int(it["ref"].rpartition(":")[2]) for it in alert["logwarden"]["evidence"])
        found = parts.setdefault(alert["logwarden"]["incident_id"], set())
        found.update(filter(None, (records[line - 1][1] for line in lines)))
    print(f"{len(records):,} events, {len(alerts)} alerts, {len(incidents)} incidents.")
    others = Counter()
    for rank, each in enumerate(sorted(incidents, key=lambda it: -it["event"]["risk_score"]), 1):
        names, is_severe = parts[each["logwarden"]["id"]], each["event"]["severity"] >= MEDIUM
        others[each["@timestamp"][:10]] += is_severe and not names
        if names or is_severe:
            print(rank, each["@timestamp"][:10], ", ".join(names) or "other", each["message"])
    print("Other incidents of medium or higher, by day:", [n for _, n in sorted(others.items())])


if __name__ == "__main__":
    main()
