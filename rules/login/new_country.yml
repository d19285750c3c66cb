title: Login in a new country
id: fcbe9545-6ffa-4789-a11f-1c7e8d4df6ce
description: >-
  An account logged in from a country that it had not been seen in.
level: low
standalone: true
name: login_from_a_new_country
tags: [attack.initial-access, attack.t1078]
logsource:
  category: login
detection:
  selection:
    logwarden.signals: new_country
  condition: selection
examples:
  match:
    - - &home
        '@timestamp': '2026-03-02T10:00:00Z'
        event: {category: authentication, outcome: success}
        user.name: ana
        source: {ip: 198.51.100.7, geo.country_iso_code: SE}
      - {<<: *home, '@timestamp': '2026-03-05T10:00:00Z', source: {ip: 203.0.113.9, geo.country_iso_code: SG}}
  miss:
    - *home
    - {<<: *home, '@timestamp': '2026-03-05T10:00:00Z', source: {ip: 203.0.113.9, geo.country_iso_code: SE}}
