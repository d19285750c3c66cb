title: Container given the host
id: 6367ab10-f5dd-40ab-a09e-8a78705eb3e8
description: >-
  A container was started with the host's root folder mounted and then entered it, or a process
  entered the namespaces of process 1.
level: high
tags: [attack.privilege-escalation, attack.t1611]
logsource:
  product: linux
  category: process_creation
detection:
  selection:
    process.command_line|re:
      - docker\s+(?:-H\s*\S+\s+)?run\s.*(?:-v|--volume)[\s=]+/:/.*\bchroot\b
      - \bnsenter\s+(?:-t|--target)[\s=]*1\s.*sh\s*$
      - '>\s*\S*/release_agent\b'
  condition: selection
examples:
  match:
    - process.command_line: docker run -v /:/mnt --rm -it alpine chroot /mnt sh
  miss:
    - process.command_line: docker run -v /srv:/data alpine ls
