title: Unsigned library loaded in place of Windows' own
id: 7d14c629-42ac-4fd2-8bdd-9175b60643dc
description: >-
  A Windows service loaded an unsigned library from a writable folder, or a program loaded an
  unsigned library that has a system library's name from outside the system folders.
level: medium
tags: [attack.persistence, attack.privilege-escalation, attack.t1574.001]
logsource:
  product: windows
  category: image_load
detection:
  unsigned:
    Signed: 'false'
  service:
    Image|re|i: \\system32\\(?:svchost|lsass|spoolsv|services|winlogon|mmc|dns|wbem\\wmiprvse)\.exe$
    ImageLoaded|re|i:
      - \\(?:users\\public|temp|tmp|downloads|desktop|perflogs|\$recycle\.bin|windows\\tasks)\\|%(?:temp|tmp|public)%
      - \\appdata\\|^\\\\
  phantom:
    ImageLoaded|re|i: \\(?:wlbsctrl|tsmsisrv|tsvipsrv|ualapi|windowscoredeviceinfo|wow64log|sysprep\\\w+)\.dll$
  imitation:
    ImageLoaded|re|i: \\(?:version|cryptbase|dismcore|wininet|winhttp|userenv|uxtheme|dwmapi|netutils|mpr|secur32|propsys|winmm|ntwdblib|comctl32|amsi|mpsvc|mpclient|wtsapi32)\.dll$
  installed:
    ImageLoaded|re|i:
      - ^[a-z]:\\(?:program files|windows\\(?:system32|syswow64|winsxs|ccm|sysmon|servicing)|programdata\\microsoft\\windows defender)
      - ^[a-z]:\\windows\\microsoft\.net\\
  condition: unsigned and (service or phantom or (imitation and not installed))
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 7
        event_data:
          Image: C:\Windows\System32\svchost.exe
          ImageLoaded: C:\Users\Public\a.dll
          Signed: 'false'
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 7
        event_data:
          Image: C:\Windows\System32\svchost.exe
          ImageLoaded: C:\Users\Public\a.dll
          Signed: 'true'
