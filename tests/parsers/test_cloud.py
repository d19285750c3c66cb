"""An audit record gives the same alert as the vendor wrote it, and as a shipper stores it."""

import json

import pytest

from tests.logs import ATTACKER, at

TIME = at(0).isoformat()
ANA = "ana@corp.example"
ADMINISTRATOR = "arn:aws:iam::aws:policy/AdministratorAccess"
ROLE = "Global Administrator"
POD = {
    "verb": "create",
    "user": {"username": "ana"},
    "sourceIPs": [ATTACKER],
    "objectRef": {"resource": "pods"},
    "requestObject": {"spec": {"containers": [{"securityContext": {"privileged": True}}]}},
}


def shipped(dataset, action, **rest):
    event = {"dataset": dataset, "action": action} | rest.pop("event", {})
    return {"@timestamp": TIME, "event": event, "host": {"name": "collector"}} | rest


BY_ANA = {"user": {"name": "ana"}, "source": {"ip": ATTACKER}}
# The alert, the vendor's record, and the shipper's document.
RECORDS = {
    "aws": (
        "Administrator rights granted",
        {
            "eventSource": "iam.amazonaws.com",
            "eventName": "AttachUserPolicy",
            "sourceIPAddress": ATTACKER,
            "userIdentity": {"type": "IAMUser", "userName": "ana"},
            "requestParameters": {"policyArn": ADMINISTRATOR},
        },
        shipped("aws.cloudtrail", "AttachUserPolicy", **BY_ANA)
        | {
            "aws.cloudtrail.user_identity.type": "IAMUser",
            "aws.cloudtrail.flattened.request_parameters": {"policyArn": ADMINISTRATOR},
        },
    ),
    "microsoft 365": (
        "Mail forwarded to another address",
        {
            "Workload": "Exchange",
            "Operation": "Set-Mailbox",
            "UserId": ANA,
            "ClientIP": f"{ATTACKER}:4022",
            "Parameters": [
                {"Name": "ForwardingAddress", "Value": ""},
                {"Name": "ForwardingSmtpAddress", "Value": "x@mail.example"},
            ],
        },
        shipped("o365.audit", "Set-Mailbox", **BY_ANA)
        | {"o365.audit": {"RecordType": "1", "Parameters.ForwardingSmtpAddress": "x@mail.example"}},
    ),
    "entra": (
        "Administrator rights granted",
        {
            "tenantId": "corp",
            "category": "AuditLogs",
            "operationName": "Add member to role",
            "properties": {
                "initiatedBy": {"user": {"userPrincipalName": ANA, "ipAddress": ATTACKER}},
                "targetResources": [
                    {"modifiedProperties": [{"displayName": "Role.DisplayName", "newValue": ROLE}]}
                ],
            },
        },
        shipped("azure.auditlogs", "Add member to role")
        | {
            "azure.auditlogs": {
                "operation_name": "Add member to role",
                "properties.initiated_by.user": {"userPrincipalName": ANA, "ipAddress": ATTACKER},
                "properties.target_resources.0.modified_properties.1": {
                    "display_name": "Role.DisplayName",
                    "new_value": ROLE,
                },
            }
        },
    ),
    "azure": (
        "Audit logging or threat detection stopped",
        {
            "resourceId": "/subscriptions/1",
            "operationName": "Microsoft.Insights/diagnosticSettings/delete",
            "callerIpAddress": ATTACKER,
            "caller": ANA,
        },
        shipped("azure.activitylogs", "MICROSOFT.INSIGHTS/DIAGNOSTICSETTINGS/DELETE", **BY_ANA),
    ),
    "okta": (
        "Multi-factor authentication turned off",
        {
            "eventType": "user.mfa.factor.reset_all",
            "actor": {"alternateId": ANA},
            "client": {"ipAddress": ATTACKER},
        },
        shipped("okta.system", "user.mfa.factor.reset_all", source={"ip": ATTACKER})
        | {"okta": {"event_type": "user.mfa.factor.reset_all", "actor": {"alternate_id": ANA}}},
    ),
    "google workspace": (
        "Multi-factor authentication turned off",
        {
            "id": {"applicationName": "admin"},
            "actor": {"email": ANA},
            "ipAddress": ATTACKER,
            "events": [
                {
                    "name": "ENFORCE_STRONG_AUTHENTICATION",
                    "parameters": [{"name": "NEW_VALUE", "value": "false"}],
                }
            ],
        },
        shipped("google_workspace.admin", "ENFORCE_STRONG_AUTHENTICATION", **BY_ANA)
        | {
            "event.provider": "admin",
            "google_workspace": {"kind": "a", "admin.new_value": "false"},
        },
    ),
    "github": (
        "Data made public",
        {"actor": "ana", "actor_ip": ATTACKER, "action": "repo.access"}
        | {"repo": "corp/shop", "visibility": "public"},
        shipped("github.audit", "repo.access", user={"name": "ana"})
        | {"github": {"actor_ip": ATTACKER, "visibility": "public"}},
    ),
    "kubernetes": (
        "Pod that can take over its node",
        POD,
        shipped("kubernetes.audit_logs", "create", kubernetes={"audit": POD}),
    ),
}


@pytest.mark.parametrize("product", RECORDS)
@pytest.mark.parametrize("form", ["raw", "shipped", "shipped with the original", "as a message"])
def test_every_form_of_a_record_gives_the_same_alert(scan, product, form):
    name, raw, document = RECORDS[product]
    forms = {
        "raw": raw,
        "shipped": document,
        "shipped with the original": document | {"event.original": json.dumps(raw)},
        "as a message": {"@timestamp": TIME, "message": json.dumps(raw)},
    }

    (alert,) = scan([forms[form]], "--no-llm").alerts

    assert alert["message"] == f"{name} from {ATTACKER} (account ana)"


def test_one_accounts_steps_in_several_products_make_one_incident(scan):
    steps = [
        document | {"@timestamp": at(3 * 3600 * n).isoformat(), "source.ip": f"198.51.{n}.7"}
        for n, (_, _, document) in enumerate(RECORDS.values())
    ]

    (incident,) = scan(steps, "--no-llm").incidents

    assert incident["message"].startswith("Intrusion into the account ana")
    assert "off the network" not in str(incident)


def test_the_evidence_says_what_was_changed(scan):
    (alert,) = scan([RECORDS["microsoft 365"][1]], "--no-llm").alerts

    assert alert["logwarden"]["evidence"][0]["text"].startswith(
        f"o365.audit: Set-Mailbox by {ANA} from {ATTACKER}, success. "
    )
    assert "ForwardingSmtpAddress=x@mail.example" in alert["logwarden"]["evidence"][0]["text"]


def test_a_product_that_has_no_parser_is_read_by_the_words_of_its_actions(scan):
    change = {"category": "configuration"}
    documents = [
        shipped("wiki.events", action, event=change, **BY_ANA)
        for action in ("two_factor_auth_disabled", "two_factor_auth_enabled", "page_deleted")
    ]

    (alert,) = scan(documents, "--no-llm").alerts

    assert (alert["rule"]["name"], alert["logwarden"]["count"]) == (RECORDS["okta"][0], 1)


@pytest.mark.parametrize(
    "page",
    [
        lambda records: {"@odata.nextLink": "https://graph.example", "value": records},
        lambda records: {"kind": "admin#reports#activities", "etag": "1", "items": records},
        lambda records: {"records": records},
        lambda records: {"Events": [{"CloudTrailEvent": json.dumps(it)} for it in records]},
    ],
)
def test_an_apis_answer_is_read_record_by_record(scan, page):
    result = scan(json.dumps(page([RECORDS["aws"][1]] * 3), indent=2).encode(), "--no-llm")

    assert (result.summary["events"], result.names) == (3, [RECORDS["aws"][0]])


def test_an_event_with_items_of_its_own_stays_one_event(scan):
    assert scan([{"order": 7, "items": [{"a": 1}, {"a": 2}]}]).summary["events"] == 1


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Date (UTC),Username,IP address,Status,Sign-in error code", "{},{},{},Failure,50126"),
        (
            "timestamp,actor.alternate_id,client.ip_address,event_type,outcome.result",
            "{},{},{},user.session.start,FAILURE",
        ),
    ],
)
def test_the_csv_from_an_admin_portal_is_read(cli, tmp_path, header, row):
    rows = [row.format(at(n).isoformat(), ANA, ATTACKER) for n in range(6)]
    (tmp_path / "logins.csv").write_text("\n".join([header, *rows]))

    assert f"Password guessing from {ATTACKER}" in cli("rules", "test", "logins.csv").output
