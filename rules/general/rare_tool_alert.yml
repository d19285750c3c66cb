title: Rare, severe third-party alert
id: 4ad43239-2551-4f34-8b01-a600a9a0f85f
description: >-
  Suricata, Wazuh or another tool raised an alert that is high or critical, or medium and seldom
  fires here. It appears under that tool's name and severity for it.
level: medium
logsource:
  category: tool_alert
detection:
  selection:
    logwarden.tool_alert|gte: 0.55
  condition: selection
examples:
  match:
    - flow_id: 1
      src_ip: 203.0.113.9
      alert:
        signature: ET MALWARE Beacon
        severity: 1
  miss:
    - flow_id: 1
      src_ip: 203.0.113.9
      alert:
        signature: ET MALWARE Beacon
        severity: 3
