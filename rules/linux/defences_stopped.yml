title: Auditing or security agent stopped
id: a9c2ef0c-9973-444d-90a5-7762bc880090
description: >-
  A command stopped SELinux, the audit daemon or a security agent.
level: medium
tags: [attack.defense-evasion, attack.t1562.001]
logsource:
  product: linux
  category: process_creation
detection:
  selection:
    process.command_line|re:
      - \b(?:systemctl\s+(?:stop|disable|mask)|pkill|killall)\s+(?:-\S+\s+)*(?:auditd|apparmor|falcon-sensor|wazuh-agent|osqueryd|falco|auditbeat|elastic-agent)\b
      - \bsystemctl\s+kill\s+(?:auditd|apparmor|falcon-sensor|wazuh-agent|osqueryd|falco|auditbeat|elastic-agent)\S*(?:\s*$|\s*[;&]|\s+-s\s+(?:SIG)?(?:KILL|TERM|STOP|9|15)\b)
      - \bservice\s+(?:auditd|apparmor|wazuh-agent)\s+stop
      - \bauditctl\s+-e\s*0
      - \bsetenforce\s+0
  condition: selection
examples:
  match:
    - process.command_line: systemctl stop auditd
  miss:
    - process.command_line: systemctl restart auditd
