# Signs of attack in a Linux or Windows command line. The format is described in web.yml.

remote_shell:
  name: Remote or escaped shell
  severity: high
  tactics: [execution]
  techniques: [T1059]
  in: [command, web, text]
  strong:
    shell_over_device:
      says: a shell wired to a network socket
      pattern: |-
        sh\s+-i\s*[<>&\d\s]+/dev/(?:tcp|udp)/|exec\s+\d+\s*[<>&\d\s]+/dev/(?:tcp|udp)/.*(?:\b(?:ba|da|z)?sh\b|\bread\s|\beval\b)|/dev/(?:tcp|udp)/\S+\s+\d*[<>]&\d|"/inet/tcp/\d+/
    shell_over_netcat:
      says: netcat or socat running a shell
      pattern: |-
        \b(?:nc|ncat|netcat)(?:\.exe|\.traditional)?\s(?:[^|;]*\s)?(?:-[a-z]*[ec]|--(?:sh-)?exec)\s+\S*(?:sh|cmd|powershell)\b
        |socat\s[^|;]*(?:exec|system):['"]?\S*sh\b|sh\s+-i\s[^|]*\|\s*(?:nc|ncat|telnet|openssl)\s|\b(?:nc|telnet)\s[^|]*\|\s*(?:/bin/)?(?:ba)?sh\b
    shell_over_script:
      says: a script that connects a socket to a shell
      in: [command, web]
      pattern: |-
        os\.dup2\s*\(|\bfsockopen\s*\(|tcpsocket\.(?:new|open)|io::socket::inet|sockaddr_in\s*\(|net\.sockets\.tcp(?:client|listener)|require\(['"]socket['"]\)
        |net\.dial\(['"]tcp.*exec\.command|require\(['"]net['"]\).*child_process|child_process.*(?:\.connect\(|/bin/(?:ba)?sh)|new\s+socket\(.*(?:exec|processbuilder)|\bztcp\s+\S+\s+\d|xterm\s+-display\s+\d+\.
    shell_escape:
      says: a program made to spawn a shell
      in: [command, web]
      pattern: |-
        (?:pty\.spawn|os\.system|os\.exec\w*|subprocess\.\w+|\bexec|\bsystem)[\s(\[]+\\?['"](?:/bin/)?(?:ba|da|z)?sh\b|script\s+-qc\s+\S*sh\b|nmap\s+--interactive
        |-exec\s+/bin/(?:ba)?sh\s+(?:-p\s+)?\\?;|:!\s*(?:/bin/)?(?:ba)?sh\b|:set\s+shell=|proxycommand=['"]?;|pre-invoke::=|setuid\(0\)|--checkpoint-action=exec|sudo\s+-u#-?\d|/(?:ba)?sh\s+-p\s*$
  weak:
    named_pipe:
      says: a named pipe
      in: [command]
      pattern: '\bmkfifo\s|\bmknod\s+\S+\s+p\b'
    netcat:
      says: netcat
      in: [command]
      pattern: '(?:^|[\s|;/])(?:nc|ncat|netcat|socat)(?:\.exe)?\s'
    listener:
      says: a listening socket
      in: [command]
      pattern: '\b(?:nc|ncat|netcat)(?:\.exe)?\s+(?:-\w+\s+)*-[a-z]*l'
    interactive_shell:
      says: an interactive shell
      in: [command]
      pattern: '\b(?:ba)?sh\s+-i\b|/dev/(?:tcp|udp)/'

download_and_run:
  name: Code fetched or decoded, then run
  severity: high
  tactics: [execution, command-and-control]
  techniques: [T1105]
  in: [command]
  strong:
    fetch_from_address_to_shell:
      says: a download from a bare address, piped to a shell
      in: [command, web, text]
      pattern: '\b(?:curl|wget)\s(?:[^|;]*(?://|\s))?\d+(?:\.\d+\.\d+\.\d+)?[:/][^|;]*\|\s*(?:sudo\s+)?(?:\S*/)?(?:(?:a|ba|da|k|z)?sh\b|(?:perl|python[\d.]*)\s*(?:-\s|-?$|[;&|)"''>]))'
    fetch_then_execute:
      says: a download that is then made executable or run
      in: [command, web]
      pattern: |-
        \b(?:curl|wget|tftp|ftpget)\s.*[;&|]\s*(?:chmod\s+(?:\+x|777|755)\s+(?:/tmp|/dev/shm|/var/tmp|\*|\.\w)|(?:(?:ba)?sh|perl)\s+/(?:tmp|dev/shm|var/tmp)/)
        |cd\s+/(?:tmp|dev/shm|var/run|var/tmp)\s*(?:;|\|\|).*\b(?:wget|curl|tftp)\s
    decode_to_shell:
      says: decoded text piped to a shell
      in: [command, web, text]
      pattern: '(?:base\d+\s+(?:-d|--decode)|xxd\s+-r(?:\s+-p)?)\s*\|\s*\S*(?:sh|perl|python\d*)\b|\b(?:exec|eval)\s*\([\w.()\s''"]*(?:b\d+decode|decompress|marshal\.loads)'
    powershell_cradle:
      says: PowerShell running what it downloads
      in: [command, web]
      pattern: |-
        (?:\biex|invoke-expression)[\s(]+(?:new-object|\[?(?:system\.)?net\.|iwr|irm|invoke-(?:web|rest))|(?:downloadstring|downloaddata|\biwr|\birm)\b[^|]*\|\s*(?:iex|invoke-expression)
    system_binary_download:
      says: a Windows system program used to download or decode a file
      pattern: |-
        certutil\S*\s[^|]*(?:[-/](?:decode(?:hex)?|verifyctl)\b|[-/]urlcache\s(?:[^|]*\s)?[-/](?:f|split)\b|[-/](?:f|split)\s[^|]*[-/]urlcache)|bitsadmin\S*\s[^|]*/(?:transfer|addfile|setnotifycmdline)\b|mpcmdrun\S*\s+-downloadfile
    system_binary_proxy:
      says: a Windows system program used to run foreign code
      pattern: |-
        mshta\S*\s+"?(?:https?:|javascript:|vbscript:)|regsvr32\S*\s[^|]*(?:[/-]i:\s*"?http|scrobj)|rundll32\S*\s+"?(?:javascript:|\\\\\w)|msiexec\S*\s[^|]*[/-]i\s*"?https?://\d
        |/format:\s*"?https?:|cmstp\S*\s[^|]*/(?:s|au|ni)\b|installutil\S*\s[^|]*/logtoconsole=false|mavinject\S*\s[^|]*/injectrunning|odbcconf\S*\s[^|]*regsvr
        |rundll32\S*\s[^|]*(?:launchinfsection|registerocx|routethecall)|wmic\S*\s[^|]*process\s+call\s+create
    system_binary_foreign_file:
      says: a Windows system program given code from a folder that anyone can write to
      pattern: |-
        \b(?:msbuild|installutil|regasm|regsvcs|mshta|cmstp|odbcconf|control|hh|wuauclt|register-cimprovider|netsh|pcalua|regsvr32|msxsl)(?:\.exe)?"?\s[^|]*
        \\(?:users\\public|windows\\tasks|programdata|programs\\startup)\\[^\\]+\.(?:dll|xml|csproj|cpl|hta|chm|inf|sct|xsl|xll)\b
    loader_run:
      says: a program started through the dynamic loader, which evades noexec and allow-lists
      pattern: '(?:^|\s)/\S*/ld-(?:linux|musl)\S*\s+/(?:tmp|var/tmp|dev/shm|home)/'
    bot_probe:
      says: a botnet's test of the shell that it has reached
      pattern: '(?-i:busybox\s+[A-Z]{4,12}\s*(?:;|$))|^\s*enable\s*;\s*system\s*;'
    miner:
      says: a cryptocurrency miner
      in: [command, web]
      pattern: 'stratum\+(?:tcp|ssl)://|--donate-level\b|(?:^|/)(?:xmrig|minerd|kinsing|kdevtmpfsi)(?:\s|$)'
  weak:
    fetch_to_shell:
      says: a download piped to a shell
      pattern: '\b(?:curl|wget)\s[^|;]*\|\s*(?:sudo\s+)?(?:\S*/)?(?:a|ba|da|k|z)?sh\b'
    bare_address_url:
      says: a URL with a bare address
      pattern: '(?:https?|t?ftp)://(?:[2-9]\d*|1[1-9]|1[013-9]\d|12[0-689])\.\d+\.\d+\.\d+'
    temporary_folder:
      says: a program or script in a folder that anyone can write to
      pattern: |-
        (?:^|[;&|]\s*|nohup\s+|sh\s+|\+x\s+)/(?:tmp|var/tmp|dev/shm)/\S|/(?:tmp|dev/shm)/\.\w
        |\\(?:users\\public|windows\\(?:temp|tasks)|appdata\\local\\temp|programdata|downloads|desktop)\\[^\\\s]+\.(?:exe|dll|ps1|bat|vbs|js|hta|cpl|scr|sct|xml)\b
    web_client:
      says: a download from a script
      pattern: 'net\.webclient|\.download(?:string|file|data)\s*\(|invoke-webrequest|start-bitstransfer'
    evaluates_text:
      says: text run as code
      pattern: '\biex\b|invoke-expression|frombase64string|reflection\.assembly\]::load'
    script_host:
      says: a Windows script host or compiler
      pattern: '\b(?:mshta|wscript|cscript|regasm|regsvcs|installutil|msbuild|hh|control|forfiles|pcalua)\.exe"?\s'
    piped_to_shell:
      says: output piped to a shell
      pattern: '\|\s*(?:/bin/)?(?:ba)?sh\s*$'

credential_theft:
  name: Credential theft
  severity: high
  tactics: [credential-access]
  techniques: [T1003]
  in: [command]
  strong:
    credential_tool:
      says: a known attack tool or one of its commands
      in: [command, text]
      pattern: |-
        \b(?:sekurlsa|lsadump|kerberos|privilege|dpapi)::(?:debug|logonpasswords|pth|sam|dcsync|lsa|secrets|golden|ptt|tickets|ekeys|minidump|masterkey)|invoke-(?:mimikatz|kerberoast|bloodhound|dcsync)
    attack_tool:
      says: a known attack tool
      pattern: |-
        \b(?:mimikatz|rubeus|sharphound|lazagne|secretsdump|pypykatz|safetykatz|nanodump|dumpert|pwdump|gsecdump|mimipenguin|crackmapexec|seatbelt\.exe|sharp(?:view|up|dump|wmi|sc)|powersploit|meterpreter|msfvenom)
        |\b(?:linpeas|winpeas|linenum\.sh|linux-exploit-suggester|pspy\d\d|unix-privesc-check)|\b(?:asreproast|kerberoast|asktgt)\b
    memory_dump:
      says: a dump of the process that holds Windows credentials
      pattern: 'comsvcs(?:\.dll)?[\s,"]+(?:minidump|#\+?0*24)|(?:procdump|dump)\S*\s[^|]*\blsass\b|\blsass\S*\.dmp|rdrleakdiag\S*\s[^|]*/fullmemdmp|out-minidump'
    registry_hive_copy:
      says: a copy of the registry's or the domain's password store
      pattern: |-
        reg(?:\.exe)?"?\s+(?:save|export)\s+"?hk\w+\\(?:sam|security|system\b[^\\])|ntdsutil\S*\s[^|]*(?:ifm|create\s+full)|\\ntds\.dit\b|harddiskvolumeshadowcopy\d+\\windows\\system32\\config
        |esentutl\S*\s[^|]*/vss|uselogoncredential[^|]*/d\s+1
    shadow_file:
      says: a read of the password hash file
      pattern: '\b(?:cat|cp|less|more|head|tail|grep|awk|tar|base64|scp|curl|unshadow|strings)\s[^|;]*/etc/(?:g?shadow|master\.passwd)\b'
  weak:
    secret_file:
      says: a file that holds secrets
      pattern: 'id_[rd]sa\b|\.(?:htpasswd|git-credentials|netrc|pgpass|rhosts|bash_history)\b|\.aws/credentials|hosts\.equiv|wallet\.dat|login data|unattend\.xml|_history\b|\.kdbx\b|/etc/shadow'
    password_search:
      says: a search for passwords
      pattern: '\b(?:grep|findstr|find|reg\s+query|select-string)\s[^|]*[\s"''*](?:passw(?:or)?d|cpassword)\b|cmdkey\S*\s+/list|vaultcmd|key=clear'
    shadow_copy:
      says: a volume shadow copy
      pattern: 'vssadmin\S*\s+create\s+shadow|shadowcopy\s+call\s+create'

evasion:
  name: Hiding from defences
  severity: high
  tactics: [defense-evasion]
  techniques: [T1562]
  in: [command]
  strong:
    history_off:
      says: shell history being turned off or erased
      pattern: |-
        unset\s+hist(?:file|save|size|ory)|histfile=/dev/null|hist(?:file)?size=0\b|(?:rm\s+(?:-\w+\s+)*|>\s*|/dev/null\s+)\S*\.bash_history|history\s+-c\s*(?:;|&&)|(?:;|&&)\s*history\s+-c
    log_wipe:
      says: logs being erased
      pattern: |-
        wevtutil\S*\s+(?:cl|clear-log)\s|clear-eventlog|fsutil\S*\s+usn\s+deletejournal
        |(?:\b(?:rm|shred|truncate)\s+(?:-\w+\s+|0\s+)*|(?:^|[^>])>\s*)/var/log/(?:auth\.log|secure|[wb]tmp|lastlog|audit/audit\.log|\*)(?:\s|;|$)
    defence_off:
      says: a security control being turned off
      pattern: |-
        set-mppreference\s[^|]*-disable\w+\s+(?:\$true|1)|add-mppreference\s[^|]*-exclusion|amsi(?:initfailed|utils)|disableantispyware|auditpol\S*\s[^|]*(?:/clear|/remove|:disable)
        |advfirewall\s+set\s+\w+\s+state\s+off|fltmc\S*\s+unload|\b(?:sc|net)(?:\.exe)?"?\s+(?:stop|config|delete)\s+"?(?:windefend|sysmon|eventlog|sense|mpssvc)|\\control\\minint
        |auditctl\s+-e\s*0|>\s*/etc/hosts\.deny|wevtutil\S*\s+(?:sl|set-log)\s[^|]*/(?:e|enabled):false|(?:services\\eventlog|etwenabled|includecmdline_enabled|enablescriptblocklogging|enablelua)[^|]*/d\s+[04]\b
    recovery_off:
      says: backups being destroyed
      pattern: 'vssadmin\S*\s+delete\s+shadows|shadowcopy\s+delete|wbadmin\S*\s+delete\s+(?:catalog|systemstatebackup)|bcdedit\S*\s[^|]*recoveryenabled\s+no'
    destruction:
      says: a command that wipes or halts the whole machine
      pattern: '\brm\s+-(?:rf|fr)\s+(?:--no-preserve-root\s+)?/\*?(?:\s*$|\s+--no-preserve)|:\(\)\s*\{\s*:\s*\|\s*:\s*&|echo\s+[bco]\s*>\s*/proc/sysrq-trigger'
    encoded_powershell:
      # Management tools encode their commands too, but they spell the flag out.
      says: an encoded PowerShell command behind an abbreviated flag
      in: [command, web]
      pattern: '(?:powershell|pwsh)\S*\s(?:[^|]*\s)?[-/]e(?:c|n|nc|nco|ncod|ncoded?)?\s+"?[a-z0-9+/]{24}'
    obfuscated_command:
      says: a command spelled so that it is hard to read
      pattern: '(?:\w\^){4}|(?:\w`){3}\w|(?:\[char\]\s*\d+\s*[+,]\s*){3}|(?:\{\d+\}){3}["'']\s*-f|bin/\./\w|echo\s+-n?e\s+["'']?(?:\\x[67][0-9a-f]){2}'
  weak:
    hidden_window:
      says: a hidden window
      pattern: '\s[-/]w(?:in(?:dowstyle)?)?\s+(?:h\w*|1)\b'
    encoded_command:
      says: an encoded PowerShell command
      pattern: '\s[-/]encodedc\w*\s'
    policy_bypass:
      says: PowerShell without its profile or execution policy
      pattern: '\s[-/](?:ep|exec\w*)\s+(?:bypass|unrestricted)|\s-nop\b'
    errors_hidden:
      says: errors thrown away
      pattern: '2\s*[<>]\s*/dev/null|>\s*/dev/null\s+2>&1'
    attributes_changed:
      says: file locks or times being changed
      pattern: '\bchattr\s+[-+]\w*[ia]|\btouch\s+-\w*r\s|attrib\S*\s+\+[hs]'
    forced_kill:
      says: processes being killed by name
      pattern: '\b(?:pkill|killall)\s+-9\s'
    protection_lowered:
      says: a firewall or SELinux being relaxed
      pattern: 'setenforce\s+0|iptables\s+-F|ufw\s+disable|history\s+-c|advfirewall\s+firewall\s+add'

persistence:
  name: Persistence or takeover of an account
  severity: high
  tactics: [persistence]
  techniques: [T1098]
  in: [command]
  strong:
    scripted_password:
      says: a password set from a pipe
      pattern: 'echo\s[^|]*\|\s*(?:passwd|chpasswd)\s*(?:$|[|;>])'
    planted_key:
      says: an SSH key written into authorized_keys
      pattern: 'echo\s+\\?["'']?ssh-(?:rsa|ed25519)\s[^|]*>\s*\S*authorized_keys|chattr\s+[-+]\w+\s+\S*\.ssh\b'
    root_backdoor:
      says: a new way to become root
      pattern: |-
        useradd\s[^|;]*(?:-o\s[^|;]*)?-o?u\s*0\b|>>\s*/etc/(?:passwd|shadow)\b|nopasswd[^|;]*>>\s*/etc/sudoers|>\s*/etc/ld\.so\.preload|setcap\s+\S*cap_setuid|chmod\s+(?:u?\+s|[46][0-7]{3})\s+\S*(?:sh|/tmp/\S+)(?:\s|$)
    windows_backdoor:
      says: a new Windows administrator or logon backdoor
      pattern: |-
        net1?(?:\.exe)?"?\s+(?:user\s[^|]*|(?:local)?group\s+"?(?:administrators|domain admins)[^|]*)/add\b|image file execution options\\(?:sethc|utilman|osk)|(?:ms-settings|mscfile)\\shell\\open\\command|userinitmprlogonscript
        |commandlineeventconsumer|\bsc(?:\.exe)?"?\s[^|]*binpath=\s*"?[^|]*(?:powershell|cmd(?:\.exe)?\s+/c|comspec)
    remote_execution:
      says: the output file of a remote execution tool
      pattern: '\\\\127\.0\.0\.1\\(?:admin|c)\$\\__'
  weak:
    scheduled_job:
      says: a job being scheduled
      pattern: '\|\s*crontab\s+-|>\s*/(?:etc/cron|var/spool/cron)|schtasks\S*\s[^|]*/create'
    autostart:
      says: a program set to start by itself
      pattern: 'currentversion\\run(?:once)?\b|\\programs\\startup\\|>>\s*\S*(?:rc\.local|\.bashrc)|\bsc(?:\.exe)?"?\s+(?:\\\\\S+\s+)?(?:create|config)\s'
    other_machine:
      says: a command aimed at another machine
      pattern: 'psexec|/node:|\bwinrs\b|\\\\[\w.-]+\\(?:admin|c|ipc)\$|(?:schtasks|sc)(?:\.exe)?"?\s(?:[^|]*\s)?(?:/s\s|\\\\\w)|(?:enter-pssession|invoke-command)\s[^|]*-computername'

discovery:
  name: Search for a way to escalate or spread
  severity: medium
  tactics: [discovery]
  techniques: [T1082]
  in: [command]
  strong:
    domain_survey:
      says: a survey of a Windows domain's administrators or trusts
      pattern: |-
        net1?(?:\.exe)?"?\s+group\s+"?(?:domain|enterprise)\s+(?:admins|controllers|computers)|nltest\S*\s[^|]*/(?:domain_trusts|dclist)|\badfind(?:\.exe)?\s|setspn\S*\s[^|]*-q\s+\*/\*
    superuser_survey:
      says: a search for accounts with user id 0
      pattern: '\$3\s*==\s*"?0\b.*/etc/passwd|/etc/passwd.*\$3\s*==\s*"?0\b'
    escalation_survey:
      says: a search for a way to become root
      pattern: 'getcap\s+-r\s+/\s|\.sudo_as_admin_successful|no_root_squash.*/etc/exports'
  weak:
    permission_search:
      says: a search for set-uid or world-writable files
      pattern: '\s-perm\s+[-/+]?(?:0?[1246][0-7]{3}|0*2\b|222|[ugo][=+][sw]|o\s)|\s-(?:writable|readable|nouser)\b|!\s+-uid\s+0'
    whole_disk_search:
      says: a search of the whole disk or of system folders
      pattern: '\bfind\s+/(?:\s|(?:etc|home|root|usr)\S*\s)|\bls\s+-\w*R\w*\s+/(?:etc|home|root)?/?(?:\s|$)'
    found_files_read:
      says: each file found being listed or read
      pattern: '(?:-exec|xargs(?:\s+-r)?)\s+(?:ls\s+-(?:la|al)|cat|grep\s+-\w*Hn)\b'
    configuration_survey:
      says: a look at scheduled jobs, services or their configuration
      pattern: '/etc/(?:cron|anacrontab|init\b|rc\.d|x?inetd|exports|fstab|login\.defs|sudoers|\*-release|issue)|/var/spool/cron|crontab\s+-l|docker(?:file|-compose)'
    tool_survey:
      says: a check for compilers, network tools or rival miners
      pattern: '\bwhich\s+(?:nc|netcat|nmap|gcc|wget|curl)\b|grep\s[^|]*(?:miner|xmrig|kinsing)\b'
    hardware_survey:
      says: a look at the processor, memory or kernel
      pattern: '/proc/(?:cpuinfo|version|1/)|\blscpu\b|\buname\b|\bfree\s+-m\b|\bnproc\b|dockerenv|/proc/self/cgroup'
    identity_check:
      says: a check of who and where one is
      pattern: '(?:^|[;&]\s*|\\|/c\s+)(?:whoami|id|w|hostname|systeminfo|quser|qwinsta)(?:\.exe)?"?\s*(?:$|;|&|/all|/priv|/groups)|sudo\s+-l\b'
    account_listing:
      says: a listing of accounts or groups
      pattern: '/etc/(?:passwd|sudoers)\b|net1?(?:\.exe)?"?\s+(?:user|localgroup|group|view|accounts|session)\b'
    output_trimmed:
      says: output cut down to a value for a script
      pattern: '\|\s*grep\s[^|]*\|\s*(?:wc\s+-l|awk|head)'
