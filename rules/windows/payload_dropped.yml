title: Program written by a document or a script host
id: c91c0fcf-d339-4c53-a3b2-4c98a83a7475
description: >-
  An Office program, or a Windows program that fetches or runs scripts, wrote a program or a
  script to disk.
level: medium
tags: [attack.execution, attack.command-and-control, attack.t1204.002, attack.t1105]
logsource:
  product: windows
  category: file_event
detection:
  selection:
    Image|endswith:
      - \winword.exe
      - \excel.exe
      - \powerpnt.exe
      - \eqnedt32.exe
      - \mshta.exe
      - \wscript.exe
      - \certutil.exe
      - \regsvr32.exe
      - \hh.exe
    TargetFilename|re|i: \.(?:exe|dll|scr|hta|vb[se]|jse|ps1|bat|wll|xll)$
  filter:
    TargetFilename|contains: \assembly\
  condition: selection and not filter
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 11
        event_data:
          Image: C:\Program Files\Microsoft Office\WINWORD.EXE
          TargetFilename: C:\Users\Public\u.exe
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 11
        event_data:
          Image: C:\Program Files\Microsoft Office\WINWORD.EXE
          TargetFilename: C:\Users\ana\a.docx
