title: Signature checking redirected
id: a61f203a-1a99-4338-b540-fa70826eb0f6
description: >-
  A library from outside the system and program folders now verifies code signatures, so it can
  pass anything as signed.
level: medium
tags: [attack.defense-evasion, attack.t1553.003]
logsource:
  product: windows
  category: registry_set
detection:
  selection:
    TargetObject|re|i: \\cryptography\\(?:oid\\.*\\cryptsipdll|providers\\trust\\).*\\\$?dll$
  filter:
    Details|re|i:
      - ^[a-z]:\\(?:program files|windows\\(?:system32|syswow64|winsxs|ccm|sysmon|servicing)|programdata\\microsoft\\windows defender)
      - ^(?:wintrust|mssip32|msisip|cryptdlg)\.dll$
  condition: selection and not filter
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKLM\SOFTWARE\Microsoft\Cryptography\OID\EncodingType 0\CryptSIPDllVerifyIndirectData\{1}\Dll
          Details: C:\a\b.dll
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKLM\SOFTWARE\Microsoft\Cryptography\Providers\Trust\FinalPolicy\{1}\$DLL
          Details: WINTRUST.DLL
