title: Machine taken over through the cloud's controls
id: 306f88ec-24b0-4d08-9d17-a07d6d2d58ce
description: >-
  A machine's start-up script or its passwords were changed, its serial console was opened, or its
  traffic is being copied. None of these needs a login to the machine.
level: medium
tags: [attack.execution, attack.lateral-movement, attack.t1651]
logsource:
  category: cloud_change
detection:
  start_up:
    logwarden.action: ModifyInstanceAttribute
    requestParameters|contains: userData
  named:
    logwarden.action:
      - EnableSerialConsoleAccess
      - SendSerialConsoleSSHPublicKey
      - CreateTrafficMirrorSession
      - Microsoft.SerialConsole/serialPorts/connect/action
      - Microsoft.Network/networkWatchers/*packetCapture*/write
      - Microsoft.Network/*/startPacketCapture/action
      - '* nodes/proxy'
  azure_extension:
    logwarden.action: Microsoft.Compute/virtualMachines/extensions/write
    resourceId|contains: [CustomScript, VMAccess, enablevmAccess]
  filter_monitoring:
    logwarden.action: get nodes/proxy
    requestURI|contains: [/metrics, /stats, /healthz]
  condition: (start_up or named or azure_extension) and not filter_monitoring
examples:
  match:
    - {eventSource: ec2.amazonaws.com, eventName: ModifyInstanceAttribute, requestParameters.userData: hidden}
  miss:
    - {eventSource: ec2.amazonaws.com, eventName: ModifyInstanceAttribute, requestParameters.instanceType.value: t3.large}
