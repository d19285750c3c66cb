title: Attack tool in the user agent
id: fb95b736-09e0-4e22-9bbc-0a42f74d955b
description: >-
  The client names itself as a vulnerability scanner or an attack tool.
level: low
tags: [attack.reconnaissance, attack.t1595.002]
links: [user_agent.original]
logsource:
  category: webserver
detection:
  selection:
    user_agent.original|contains:
      - sqlmap
      - nikto
      - nmap scripting
      - masscan
      - nuclei
      - wpscan
      - dirbuster
      - gobuster
      - feroxbuster
      - fuzz faster
      - wfuzz
      - acunetix
      - netsparker
      - nessus
      - openvas
      - w3af
      - arachni
      - havij
      - commix
      - (hydra)
      - whatweb
  condition: selection
examples:
  match:
    - 203.0.113.9 - - [02/Mar/2026:10:00:00 +0000] "GET / HTTP/1.1" 200 153 "-" "sqlmap/1.8#stable (https://sqlmap.org)"
  miss:
    - 203.0.113.9 - - [02/Mar/2026:10:00:00 +0000] "GET / HTTP/1.1" 200 153 "-" "Mozilla/5.0 (compatible; Googlebot/2.1)"
