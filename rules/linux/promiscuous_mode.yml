title: Network interface set to capture all traffic
id: f391ebe9-9a32-44da-9ea7-440d99baa2d7
description: >-
  A physical interface entered promiscuous mode, which is how traffic is sniffed.
level: low
tags: [attack.credential-access, attack.discovery, attack.t1040]
logsource:
  product: linux
  service: auditd
detection:
  selection:
    type: ANOM_PROMISCUOUS
    prom: 256
    dev|startswith:
      - eth
      - en
      - wl
  condition: selection
examples:
  match:
    - 'type=ANOM_PROMISCUOUS msg=audit(1772445600.000:7): dev=eth0 prom=256 old_prom=0 auid=1000 uid=0'
  miss:
    - 'type=ANOM_PROMISCUOUS msg=audit(1772445600.000:7): dev=veth3f2 prom=256 old_prom=0 auid=4294967295 uid=0'
