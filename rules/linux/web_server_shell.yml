title: Shell command run by the web server
id: f0d9096f-8300-4147-aa7a-21dae67f11dd
description: >-
  The web server's account or process ran a command that explores the host or fetches code, as
  happens through a web shell.
level: high
tags: [attack.persistence, attack.t1505.003]
logsource:
  product: linux
  category: process_creation
detection:
  selection:
    process.command_line|re: ^(?:\S*sh\s+-c\s+)?(?:\S*/)?(?:whoami|id$|uname\s+-a|cat\s+/etc/passwd|(?:wget|curl)\s.*//(?:[2-9]|1[013-9]|12[0-689])\d*\.\d+\.|nc\s|sudo\s+-l|python\d?\s+-c)
  by_account:
    user.name:
      - www-data
      - apache
      - nginx
      - tomcat
  by_parent:
    ParentImage|contains:
      - /apache2
      - /httpd
      - /php-fpm
      - /nginx
  condition: selection and 1 of by_*
examples:
  match:
    - user.name: www-data
      process.command_line: sh -c uname -a
    - process.parent.executable: /usr/sbin/php-fpm8.2
      process.command_line: whoami
  miss:
    - 'Mar  2 10:00:00 web01 CRON[1]: (www-data) CMD (wget -q -O - https://shop.example/wp-cron.php)'
    - user.name: www-data
      process.command_line: php /var/www/cron.php
    - user.name: ana
      process.command_line: whoami
