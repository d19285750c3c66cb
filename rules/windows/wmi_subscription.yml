title: WMI subscription that runs code
id: fe61521a-670b-4ace-99b8-37a89648e37e
description: >-
  A permanent WMI subscription was given a command or a script to run. It survives restarts, and
  needs no file.
level: high
tags: [attack.persistence, attack.t1546.003]
logsource:
  product: windows
detection:
  sysmon:
    EventID: 20
    Operation: [Created, Modified]
    Type:
      - Command Line
      - Script
  activity:
    EventID: 5861
    CONSUMER|re|i: ^(?:commandline|activescript)eventconsumer
  script:
    EventID: [800, 4103, 4104]
    PowerShellCode|re|i: (?:set-wmiinstance|new-ciminstance|\[wmiclass\]).*(?:commandline|activescript)eventconsumer
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 20
        event_data:
          Operation: Created
          Type: Command Line
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PowerShell/Operational
        event_id: 4104
        event_data:
          ScriptBlockText: Set-WmiInstance -Class CommandLineEventConsumer
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 20
        event_data:
          Operation: Deleted
          Type: Script
