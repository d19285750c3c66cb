title: Kernel module loaded from a temporary or home folder
id: 50cd603e-28a4-4056-b7c2-4f30bb0ad544
description: >-
  A module that no package installed was put into the kernel, as rootkits are.
level: high
tags: [attack.persistence, attack.t1547.006]
logsource:
  product: linux
  category: process_creation
detection:
  selection:
    process.command_line|re:
      - \binsmod\s+/(?:tmp|var/tmp|dev/shm|home|root)/
  condition: selection
examples:
  match:
    - process.command_line: insmod /dev/shm/hide.ko
  miss:
    - process.command_line: insmod /lib/modules/6.1/extra/zfs.ko
