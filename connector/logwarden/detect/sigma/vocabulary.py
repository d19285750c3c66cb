"""The names that rules usually have, by which a misspelt one is noticed."""

from logwarden.parsers.registry import PARSERS

_PEER = "address as bytes domain geo ip mac nat packets port registered_domain subdomain user"
# What follows the first dot, for the ECS field sets that rules use most.
_ECS = {
    **dict.fromkeys(("client", "destination", "server", "source"), f"{_PEER} top_level_domain"),
    "dns": "answers header_flags id op_code question resolved_ip response_code type",
    "event": """action agent_id_status category code created dataset duration end hash id ingested
        kind module original outcome provider reason reference risk_score risk_score_norm sequence
        severity start timezone type url""",
    "file": """accessed attributes code_signature created ctime device directory drive_letter elf
        extension fork_name gid group hash inode macho mime_type mode mtime name origin_referrer_url
        origin_url owner path pe size target_path type uid x509 Ext""",
    "host": """architecture boot containerized cpu disk domain entity geo hostname id ip mac name
        network os pid_ns_ino risk target type uptime""",
    "http": "request response version",
    "network": """application bytes community_id direction forwarded_ip iana_number inner name
        packets protocol transport type vlan""",
    "process": """args args_count code_signature command_line elf end endpoint_security_client
        entity_id entry_leader env_vars executable exit_code group group_leader hash interactive io
        macho name parent pe pgid pid platform_binary ppid previous real_group real_user saved_group
        saved_user session_leader start supplemental_groups thread title tty uptime user vpid
        working_directory Ext""",
    "registry": "data hive key path value",
    "url": """domain extension fragment full original password path port query registered_domain
        scheme subdomain top_level_domain username""",
    "user": """audit changes domain effective email entity full_name group hash id name risk roles
        target""",
    "user_agent": "device name original os version",
}
ECS_SETS = {root: frozenset(names.split()) for root, names in _ECS.items()}
_OTHER_SETS = """
    agent auditd cloud container data_stream device dll ecs email entity error faas gen_ai group
    labels log logwarden observer orchestrator organization package powershell related rule service
    span sysmon system threat tls trace transaction volume vulnerability winlog Target
"""
OTHER_SETS = frozenset(_OTHER_SETS.split())
"""The rest of ECS, and the shippers' own fields."""

# Sysmon's fields and those of Sigma's own categories, less the ones that a parser maps.
_UNMAPPED = """
    Archived ClientInfo Configuration ConfigurationFileHash Consumer Contents CreationUtcTime
    DestinationIsIpv6 DestinationPortName EventNamespace EventType Filter GrantedAccess Hash
    Hashes ID Imphash Initiated IsExecutable LogonGuid MessageNumber MessageTotal Name NewName
    NewThreadId Operation ParentProcessGuid ParentUser PreviousCreationUtcTime ProcessGuid Query
    RuleName SchemaVersion Session SignatureStatus SourceCommandLine SourceIsIpv6 SourceParentImage
    SourcePortName SourceProcessGUID SourceProcessGuid SourceProcessId SourceThreadId SourceUser
    StartAddress StartFunction StartModule State TargetParentProcessId TargetProcessGUID
    TargetProcessGuid TargetProcessId TargetUser TerminalSessionId Type UserData UtcTime Version
    blocked cs-bytes cs-cookie cs-username cs-version c-uri-stem parent_domain r-dns s-computername
    s-ip s-port s-sitename sc-bytes message labels tags @timestamp
    LogonType SubjectUserName TargetUserName ServiceName ObjectName ImagePath ShareName UserName
    dns.question.registered_domain http.request.body.content process.parent.name process.parent.args
    user.target.name user.effective.name host.os.type source.geo.country_iso_code source.as.number
"""

FIELDS = frozenset(
    {
        *_UNMAPPED.split(),
        *(f"{root}.{name}" for root, names in ECS_SETS.items() for name in names),
        *(name for parser in PARSERS for name in parser.sigma_fields),
        *(it for parser in PARSERS for names in parser.sigma_fields.values() for it in names),
    }
)
LOG_SOURCES = frozenset(
    {
        *(label for parser in PARSERS for label in parser.sigma_sources),
        *(f"category:{name}" for parser in PARSERS for name in parser.categories.values()),
        *(f"service:{name}" for parser in PARSERS for name in parser.programs if name.isalnum()),
    }
)
