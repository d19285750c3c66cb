title: Web shell in use
id: 0c9893d1-aabb-4e6c-941c-88ae74d8a080
description: >-
  A script in an upload folder, or one given a shell command as a parameter, answered with
  success.
level: high
tags: [attack.persistence, attack.t1505.003]
logsource:
  category: webserver
detection:
  selection:
    http.response.status_code: 200
  shell_uploaded:
    http.request.method: POST
    url.path|re: (?i)/(?:wp-content/uploads|uploads|userfiles)/(?:[^/]+/)*[^/]+\.(?:php\d?|phtml|jspx?|aspx?)$
  shell_command:
    url.original|re: (?i)\.(?:php\d?|phtml|jspx?|aspx?)\?(?:.*&)?(?:cmd|exec|command)=(?:whoami|uname|ipconfig|(?:cat|wget|curl|net|bash)(?:\+|%20))
  condition: selection and 1 of shell_*
examples:
  match:
    - 203.0.113.9 - - [02/Mar/2026:10:00:00 +0000] "POST /wp-content/uploads/2026/x.php HTTP/1.1" 200 153 "-" "Mozilla/5.0"
    - 203.0.113.9 - - [02/Mar/2026:10:00:00 +0000] "GET /a.jsp?cmd=whoami HTTP/1.1" 200 153 "-" "Mozilla/5.0"
  miss:
    - 203.0.113.9 - - [02/Mar/2026:10:00:00 +0000] "GET /uploads/x.php HTTP/1.1" 404 153 "-" "Mozilla/5.0"
    - 203.0.113.9 - - [02/Mar/2026:10:00:00 +0000] "GET /uploads/photo.jpg HTTP/1.1" 200 153 "-" "Mozilla/5.0"
    - 203.0.113.9 - - [02/Mar/2026:10:00:00 +0000] "GET /a.php?cmd=list HTTP/1.1" 200 153 "-" "Mozilla/5.0"
