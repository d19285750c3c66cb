# Generated: log lines, written by a language model, that carry a value of each context.
agents:
  - "-"
  - Mozilla/5.0
  - Mozilla/5.0 (Windows NT 10.0; Win64; x64)
  - Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0
  - curl/8.5.0
  - python-requests/2.32
  - okhttp/4.12.0
  - Go-http-client/1.1
web:
  - '192.0.2.7 - - [02/Jan/2026:08:15:00 +0000] "GET /search?q={encoded} HTTP/1.1" 200 512 "-" "{agent}"'
  - '192.0.2.7 - - [11/Jun/2026:08:15:00 +0200] "GET /index.php?page={encoded} HTTP/1.1" 404 0 "-" "{agent}"'
  - '192.0.2.7 - ana [23/Sep/2026:08:15:00 -0500] "POST /api/v2/items?id={encoded}&lang=en HTTP/2.0" 500 31'
  - '192.0.2.7 - - [05/Nov/2026:08:15:00 +0000] "GET /download?type=1&file={encoded} HTTP/1.1" 403 9 "-" "{agent}"'
  - '192.0.2.7 - - [17/Feb/2026:08:15:00 +0000] "GET / HTTP/1.1" 200 612 "-" "{value}"'
  - '2026-04-09 08:15:00 192.0.2.1 GET /default.aspx name={encoded} 443 - 192.0.2.7 - 200 0 0 15'
  - 'level=info method=GET path="/lookup?host={encoded}" status=200 took=12ms'
command:
  - "{value}"
  - "{value}"
  - "{value}"
  - "Oct  7 08:15:00 app02 sudo: omar : TTY=pts/1 ; PWD=/home/omar ; USER=root ; COMMAND={value}"
  - "Jan 19 08:15:00 db3 bash[2210]: HISTORY: UID=1001 {value}"
  - "Jul  2 08:15:00 files CRON[881]: (root) CMD ({value})"
  - "EventID=4688 A new process has been created. Account Name: lena Process Command Line: {value}"
  - "process started host=ws14 user=svc command={value}"
text:
  - "{value}"
  - "Aug 30 08:15:00 shop1 app[77]: {value}"
  - "2026-03-12T08:15:00Z [worker-2] {value}"
  - "2026-03-12 08:15:00,120 WARN {value}"
prose:
  - "{value}"
  - "May 14 08:15:00 edge4 portal[312]: {value}"
  - "2026-03-12T08:15:00Z INFO {value}"
  - "2026-03-12 08:15:00 ERROR request failed: {value}"
  - "Dec  1 08:15:00 gate sshd[41]: Invalid user {value} from 192.0.2.7 port 4022"
  - 'level=info msg="form saved" comment="{value}"'
  - '192.0.2.7 - - [02/Mar/2026:08:15:00 +0000] "GET /help?text={encoded} HTTP/1.1" 200 512 "-" "{agent}"'
  - '192.0.2.7 - - [17/Oct/2026:08:15:00 +0000] "GET /about HTTP/1.1" 200 612 "-" "{value}"'
  - "ls /srv # {value}"
