"""Logins at mail, database, VPN, FTP, SSH and web servers."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.logs import syslog
from tests.parsers.reading import CLIENT, FORGED, assert_fields, read, read_file

NOW = "2026-03-02 10:00:00"
CTIME = "Mon Mar  2 10:00:00 2026"
APACHE = f"[{CTIME}] [auth_basic:error] [pid 9] [client {CLIENT}:40100]"
NGINX = "2026/03/02 10:00:00 [error] 5#5: *1"
REQUEST = f'client: {CLIENT}, server: shop, request: "GET /staff/ HTTP/1.1"'
MAILBOX = f"user=<USER>, method=PLAIN, rip={CLIENT}, lip=10.0.0.5, TLS"
ASA = "AAA user authentication Rejected : reason = Invalid password : local database"
WRONG = 'password authentication failed for user "USER"'

# USER stands for the name that the client gave.
FAILURES = [
    syslog(
        "postfix/submission/smtpd[7]",
        f"warning: a[{CLIENT}]:40100: SASL PLAIN authentication failed: , sasl_username=USER",
    ),
    f"{NOW} login authenticator failed for ([10.1.1.1]) [{CLIENT}]: 535 Incorrect (set_id=USER)",
    syslog("dovecot", f"imap-login: Disconnected (auth failed, 1 attempts in 2 secs): {MAILBOX}"),
    "Mar 02 10:00:00 pop3-login: Info: Login aborted: Connection closed "
    f"(auth failed, 1 attempts in 2 secs) (auth_failed): {MAILBOX}",
    f"{NOW} 8 [Warning] Access denied for user 'USER'@'{CLIENT}' (using password: YES)",
    f"2026-03-02  9:00:00 8 [Warning] Access denied for user 'USER'@'{CLIENT}'",
    "2026-03-02T10:00:00.000000Z 8 [Note] [MY-010926] [Server] "
    f"Access denied for user 'USER'@'{CLIENT}' (using password: NO)",
    syslog("mariadbd[7]", f"{NOW} 8 [Warning] Access denied for user 'USER'@'{CLIENT}'"),
    f"{NOW}.00 Logon       Login failed for user 'USER'. Reason: Wrong. [CLIENT: {CLIENT}]",
    f"{NOW}.000 UTC [7] {CLIENT}(40100) USER@shop FATAL:  {WRONG}",
    f"{NOW} UTC:{CLIENT}(40100):USER@shop:[7]:FATAL:  {WRONG}",
    f"{NOW} CET [7]: [2-1] user=USER,db=shop,app=psql,client={CLIENT} FATAL:  28P01: {WRONG}",
    f'{NOW}.000 UTC,"USER","shop",7,"{CLIENT}:40100",65e5,1,"authentication",{NOW} UTC,3/2,0,'
    'FATAL,28P01,"password authentication failed for user ""USER""",,',
    syslog("postgres[7]", f'[3-1] FATAL:  no pg_hba.conf entry for host "{CLIENT}", user "USER"'),
    syslog("dropbear[7]", f"Bad PAM password attempt for 'USER' from {CLIENT}:40100"),
    f"[7] Mar 02 10:00:00 Bad password attempt for 'USER' from {CLIENT}:40100",
    f'{CTIME} [pid 7] [USER] FAIL LOGIN: Client "::ffff:{CLIENT}"',
    syslog("proftpd[7]", f"ftp1 (a.example[{CLIENT}]) - USER USER (Login failed): Incorrect"),
    syslog("pure-ftpd", f"(?@{CLIENT}) [WARNING] Authentication failed for user [USER]"),
    f"Mar  2 10:00:00 fw1 %ASA-6-113015: {ASA} : user = USER : user IP = {CLIENT}",
    f"<166>2026-03-02T10:00:00Z: %FTD-6-113015: {ASA} : user = USER : user IP = {CLIENT}",
    f"%ASA-6-611102: User authentication failed: IP address: {CLIENT}, Uname: USER",
    f"%ASA-6-716039: Group <staff> User <USER> IP <{CLIENT}> Authentication: rejected",
    f'%FTD-6-605004: Login denied from {CLIENT}/40100 to out:10.0.0.1/ssh for user "USER"',
    "<188>41: sw1: *Mar  2 10:00:00.000: %SEC_LOGIN-4-LOGIN_FAILED: "
    f"Login failed [user: USER] [Source: {CLIENT}] [localport: 22]",
    f'{NGINX} user "USER": password mismatch, {REQUEST}',
    f'{NGINX} user "USER" was not found in "/etc/nginx/users", {REQUEST}',
    f'{APACHE} AH01617: user USER: authentication failure for "/staff/": Password Mismatch',
    f"{APACHE} AH01618: user USER not found: /staff/",
    syslog("sshd[7]", f"User USER from {CLIENT} not allowed because listed in DenyUsers"),
    f"Failed password for USER from {CLIENT} port 40100 ssh2",
    f"sshd[7]: Failed password for USER from {CLIENT} port 40100 ssh2",
]
SUCCESSES = [
    syslog("postfix/smtpd[7]", f"4F2A: client=a[{CLIENT}], sasl_method=PLAIN, sasl_username=USER"),
    syslog("dovecot", f"imap-login: Login: {MAILBOX}"),
    f"{NOW} UTC [7] {CLIENT} LOG:  connection authorized: user=USER database=shop",
    f"{NOW} {CLIENT}:40100 TLS: Username/Password authentication succeeded for username 'USER'",
    syslog("dropbear[7]", f"Password auth succeeded for 'USER' from {CLIENT}:40100"),
    syslog("vsftpd[7]", f'[USER] OK LOGIN: Client "{CLIENT}"'),
    f"%ASA-6-113039: Group <staff> User <USER> IP <{CLIENT}> AnyConnect parent session started.",
]


def named(line, user):
    """ProFTPD's line has the word USER of its own."""
    return line.replace("USER", user).replace(f"- {user} ", "- USER ", 1)


@pytest.mark.parametrize(
    ("line", "outcome"),
    [*((line, "failure") for line in FAILURES), *((line, "success") for line in SUCCESSES)],
)
def test_a_login_has_its_outcome_address_and_account(line, outcome):
    login = {"event.category": "authentication", "event.outcome": outcome}

    assert_fields(read(named(line, "ana")), login | {"source.ip": CLIENT, "user.name": "ana"})


@pytest.mark.parametrize(
    "line",
    [
        syslog("ovpn-server[7]", f"{CLIENT}:40100 TLS Auth Error: Auth Username/Password was not"),
        f"{CTIME} us=7 udp4:{CLIENT}:40100 VERIFY ERROR: depth=0, error=certificate revoked",
        syslog("dropbear[7]", f"Login attempt for nonexistent user from {CLIENT}:40100"),
        syslog("postfix/smtpd[7]", f"warning: a[{CLIENT}]: SASL LOGIN authentication failed: no"),
        f"%ASA-6-113015: {ASA} : user = ***** : user IP = {CLIENT}",
    ],
)
def test_a_failure_may_name_no_account(line):
    assert_fields(read(line), {"event.outcome": "failure", "source.ip": CLIENT, "user.name": None})


@pytest.mark.parametrize(
    "line",
    [
        syslog("dovecot", f"auth: passwd-file(ana,{CLIENT}): Password mismatch"),
        syslog("dovecot", f"imap-login: Disconnected (no auth attempts in 0 secs): {MAILBOX}"),
        syslog("postfix/smtpd[7]", "warning: SASL authentication failure: Password mismatch"),
        syslog("openvpn[7]", f"{CLIENT}:40100 SENT CONTROL [ana]: 'AUTH_FAILED' (status=1)"),
        f"{NOW} 8 [Warning] Access denied for user 'ana'@'%' to database 'shop'",
        f'{NOW} UTC [7] DETAIL:  Role "ana" does not exist.',
        f'{NOW} UTC [7] ERROR:  role "ana" does not exist',
        f"{NOW} UTC [7] STATEMENT:  SELECT 1 -- {CLIENT} FATAL:  {WRONG}",
        syslog("app[7]", f"comment saved: Failed password for ana from {CLIENT} port 22 ssh2"),
    ],
)
def test_other_lines_about_an_attempt_and_quoted_lines_are_no_attempts(line):
    assert "event.outcome" not in read(line)


def test_an_asas_lines_about_one_attempt_are_one_failure(tmp_path):
    attempt = [f"Mar  2 10:00:00 fw1 {line}" for line in FAILURES if line.startswith("%")]

    found = read_file(tmp_path, *attempt, *attempt)

    assert [each.get("event.outcome") for each in found] == ["failure", None, None] * 2


def test_dovecot_counts_each_attempt_of_a_connection():
    message = f"imap-login: Aborted login (auth failed, 3 attempts in 9 secs): {MAILBOX}"

    assert read(syslog("dovecot", message))["logwarden.repeats"] == 3


@pytest.mark.parametrize(
    ("dataset", "message"),
    [
        ("postgresql.log", WRONG),
        ("mysql.error", "Access denied for user 'USER'@'a' (using password: YES)"),
        ("nginx.error", f'user "USER": password mismatch, {REQUEST}'),
    ],
)
def test_a_shippers_document_is_a_login_beside_its_own_category(dataset, message):
    found = read({"event": {"dataset": dataset, "category": ["database"]}, "message": message})

    expected = {"event.category": ["database", "authentication"], "event.outcome": "failure"}
    assert_fields(found, expected | {"user.name": "USER"})


def test_postgresqls_json_log_names_the_client():
    found = read({"backend_type": "client backend", "remote_host": CLIENT, "message": WRONG})

    assert_fields(found, {"event.outcome": "failure", "source.ip": CLIENT})


@settings(max_examples=1000)
@given(st.sampled_from(FAILURES), st.integers(0, 200), st.integers(1, 200))
def test_a_name_that_imitates_the_line_cannot_forge_the_address(line, start, length):
    name = named(line, "x").replace(CLIENT, FORGED)[start : start + length]
    if ",FATAL," in line:
        name = name.replace('"', '""')
    if line.startswith(NGINX):
        name = name.partition(":")[0]

    assert read(named(line, name)).get("source.ip") != FORGED
