title: Oversized event
id: 38790d11-dd5d-4f0c-a70a-78310d8006dd
description: >-
  An event was far longer than logs usually are, which can be padding meant to push an attack out
  of a scanner's sight.
level: low
tags: [attack.defense-evasion, attack.t1027.001]
logsource:
  category: oversized
detection:
  selection:
    logwarden.oversized: true
  condition: selection
examples:
  match:
    - message: padded
      logwarden.oversized: true
  miss:
    - an ordinary line
