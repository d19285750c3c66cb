"""The share of SigmaHQ's rules for each source that are live on it, as its shipper stores it.

Usage: python -m benchmarks.live_rules DATA_DIR [--why]

A rule is live when a document of the source has its log source, and the fields without which its
condition cannot hold. Each figure is the lower of two: with `event.original`, and without it.
"""

import gzip
import json
import sys
import tarfile
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.shipped_documents import SYSMON, documented, through_pipeline
from logwarden.core.clock import Clock
from logwarden.core.records import Event, Fields
from logwarden.detect.sigma.engine import SigmaEngine
from logwarden.detect.sigma.liveness import Liveness, Profile
from logwarden.detect.sigma.loading import load_rules
from logwarden.detect.sigma.rules import Rule
from logwarden.detect.sources import count_sources
from logwarden.parsers.documents import flatten
from logwarden.parsers.normalizer import Normalizer

_ENDPOINT = """process_creation network_connection dns_query image_load driver_load file_event
    file_change file_delete registry_event registry_set registry_add registry_delete"""
_ONLY_SYSMON = """create_remote_thread create_stream_hash file_executable_detected pipe_created
    process_access process_tampering raw_access_thread sysmon sysmon_error sysmon_status
    wmi_event"""
_WEB = "webserver"

# For each file, the words that its rules' `logsource` may be made of.
SOURCES = {
    "windows-sysmon": f"windows {_ENDPOINT} {_ONLY_SYSMON}",
    "windows-powershell": """windows powershell-classic ps_module ps_script ps_classic_start
        ps_classic_provider_start""",
    "elastic-defend": f"windows linux macos {_ENDPOINT} file_access file_rename antivirus",
    "microsoft-defender": f"windows {_ENDPOINT}",
    "crowdstrike": "windows linux macos process_creation network_connection dns_query file_event",
    **dict.fromkeys(("auditbeat", "auditd-manager"), "linux auditd"),
    "auditbeat, as process creation": "linux process_creation",
    "aws-cloudtrail": "aws cloudtrail",
    "azure-activity": "azure activitylogs",
    "entra-id-audit": "azure auditlogs",
    "entra-id-signin": "azure signinlogs",
    "microsoft-365": "m365 audit exchange threat_detection threat_management",
    "okta": "okta",
    "google-workspace": "gcp google_workspace.admin google_workspace.login",
    "github-audit": "github audit",
    "kubernetes-audit": "kubernetes audit application",
    "zeek": "zeek dns http",
    "fortinet-fortigate": "fortigate event firewall",
    "cisco-asa": "firewall",
    **dict.fromkeys(("iis", "haproxy", "traefik", "aws-elb"), _WEB),
    **dict.fromkeys(("mysql", "postgresql"), "database sql application"),
}


def rows_in(path: Path) -> list[Fields]:
    with gzip.open(path) as lines:
        return list(map(json.loads, lines))


def events_of(documents: list[Fields]) -> list[Event]:
    return Normalizer(Clock()).normalize((f"sample:{n}", it) for n, it in enumerate(documents))


def is_for(rule: Rule, words: str) -> bool:
    """A rule for a whole operating system is for no source in particular."""
    parts = {label.partition(":")[2] for label in rule.log_source}
    return parts <= set(words.split()) and parts not in ({"linux"}, {"windows"})


def live_on(documents: list[Fields], liveness: Liveness) -> tuple[set[str], list[Profile]]:
    bare = [{k: v for k, v in it.items() if k != "event.original"} for it in documents]
    both = [count_sources(events_of(it), liveness).profiles for it in (documents, bare)]
    return liveness.live(both[0]) & liveness.live(both[1]), both[1]


def print_shares(folder: Path, liveness: Liveness, with_reasons: bool) -> None:
    print("| Source | Rules | Live on the samples | With documented kinds | Share |")
    print("|---|--:|--:|--:|--:|")
    for name, words in SOURCES.items():
        wanted = {id for id, rule in liveness.rule_set.rules.items() if is_for(rule, words)}
        samples = list(map(flatten, rows_in(folder / f"{name.partition(',')[0]}.ndjson.gz")))
        sampled, _ = live_on(samples, liveness)
        live, profiles = live_on([*samples, *documented(samples)], liveness)
        counts = len(wanted), len(wanted & sampled), len(wanted & live)
        print(f"| {name} | {' | '.join(map(str, counts))} | {counts[2] / counts[0]:.1%} |")
        if with_reasons:
            reasons = Counter(liveness.why_idle(id, profiles) for id in wanted - live)
            print(*(f"    {n}: {why}\n" for why, n in reasons.most_common()), sep="", end="")


def print_regressions(path: Path, engine: SigmaEngine) -> None:
    """Having a field is not enough: its value must be written as the rule expects."""
    matched = Counter[str]()
    for case in rows_in(path):
        raw = list(map(flatten, case["events"]))
        if all(each["winlog.channel"] == SYSMON for each in raw):
            matched["cases"] += 1
            for form, documents in ("raw", raw), ("shipped", list(map(through_pipeline, raw))):
                rules = (rule for event in events_of(documents) for rule in engine.matches(event))
                matched[form] += any(rule.detector.id == case["rule_id"] for rule in rules)
    print(
        f"\nOf SigmaHQ's {matched['cases']} recorded Sysmon cases, {matched['raw']} match raw, "
        f"and {matched['shipped']} after the ingest pipeline's changes."
    )


def main(data: Path, with_reasons: bool) -> None:
    with TemporaryDirectory() as folder, tarfile.open(data / "sigma/rules.tar.gz") as archive:
        archive.extractall(folder)
        rule_set = load_rules([Path(folder)])
    print_shares(data / "shippers", Liveness(rule_set), with_reasons)
    print_regressions(data / "sigma/matches.ndjson.gz", SigmaEngine(rule_set))


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--why" in sys.argv) if sys.argv[1:] else sys.exit(__doc__)
