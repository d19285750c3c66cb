title: Several events that the LLM finds suspicious
id: 3f0d6c1e-52b7-4c59-9a43-7e1b8d20c6f4
description: >-
  Within ten minutes, the LLM found three or more different events of one host suspicious. It was
  sure of none of them.
level: low
correlation:
  type: value_count
  rules: [llm_suspicion]
  group-by: [host.name]
  timespan: 10m
  condition:
    field: logwarden.llm.sample
    gte: 3
---
title: Event that the LLM finds suspicious
id: a81c4e97-0d3a-4b6e-8f25-c94d7b13e508
name: llm_suspicion
logsource:
  category: behaviour
detection:
  selection:
    logwarden.signals: llm_suspicion
  condition: selection
