# Signs of attack on the server itself in a request. web.yml explains the format.

traversal:
  name: Path traversal
  severity: medium
  tactics: [initial-access]
  techniques: [T1190]
  in: [web]
  strong:
    path_climb:
      says: repeated steps up the directory tree
      pattern: '(?:(?:\.\.+|0x2e0x2e);?(?:[/\\]|0x2f|0x5c)+(?:\.[/\\]+)*){2}|/\.\.;/'
    path_climb_to_system:
      says: a path that climbs to a system file
      in: [web, text]
      pattern: '(?:\.\.[/\\]+){2}(?:etc[/\\]+(?:passwd|shadow)|windows[/\\]+win\.ini|proc/self/environ)'
    path_system_file:
      says: a system file that no page should serve
      pattern: |-
        etc[/\\]*(?:passwd|shadow)\b|/etc/(?:group|hosts|issue)(?:$|\x00)|\b(?:boot|win|system)\.ini\b|/proc/(?:self|\d+)/\w|\bweb-inf[/\\]*web\.xml
        |\bglobal\.asa\b|\.ssh/(?:id_|authorized_keys)|\.aws/credentials|system32[/\\]+(?:config|drivers)\b|\binetpub[/\\]*wwwroot
    path_wrapper:
      says: a URL scheme that reads local files or internal services
      pattern: '\bphp://(?:input|filter)|(?:^|=)(?:expect|phar|zip|gopher|dict|netdoc)://|^file:/+(?:etc|proc|var|root|c:[/\\]*windows)'
    path_padding:
      says: a path padded to slip past a filter
      pattern: '(?:\.[/\\]+){4}|[/\\]\.{3,}(?:[/\\]|\w|\{)|\.{12}'
    path_server_file:
      says: a server's own configuration, log or key
      pattern: |-
        (?:^|\.\.|file:/*|[\s=])[/\\]+(?:etc[/\\]+(?:(?:apache2?|httpd|nginx|mysql|ssh|php\d*|cron\.\w+|security|sysconfig|network|kubernetes|redis)[/\\]
        |(?:crontab|sudoers|fstab|motd|hostname|gshadow|master\.passwd|resolv\.conf|my\.cnf|\w+[-_](?:release|version)|profile|environment)\b)
        |proc/(?:version|cmdline|mounts|cpuinfo|net/\w)|var/(?:log/(?:apache|httpd|nginx|auth\.log|secure|messages|syslog)|run/secrets/|spool/cron|mail/root)|root/\.\w)
        |(?:\b[a-e]:|\.\.)[/\\]+win(?:dows|nt)[/\\]+(?:repair|panther|debug|system32[/\\]+(?:inetsrv|logfiles))\b|\bweb-inf[/\\]+(?:classes|lib)[/\\]|^file:/{2,}(?:[a-z]:|home|usr|tmp|sys|opt|dev)
        |\.\.[/\\]+(?:[\w-]+[/\\]+)?(?:(?:wp-)?config(?:uration)?(?:\.inc)?\.php|web\.config|\.env\b|\.ht(?:access|passwd)|web-inf\b|database\.(?:php|yml)|application\.(?:yml|properties))
    path_disguised_climb:
      says: steps up the directory tree in an unusual encoding
      pattern: |-
        (?:[.\x{ff0e}\x{2024}]{2}(?:[\x{2215}\x{2216}\x{ff0f}\x{ff3c}\x{fffd}\x00]+[/\\]?)){2}|(?:[\x{ff0e}\x{2024}]{2}[/\\]){2}|(?:\.[\x00\t?*]\.?[/\\]){2}|::\$(?:data|index_allocation)\b
  weak:
    path_step_up:
      says: a step up the directory tree
      pattern: '(?:^|[/\\])(?:\.\.|0x2e0x2e)(?:[/\\]|0x2f|0x5c|\W)'
    path_null_byte:
      says: a NUL byte that cuts a name short
      pattern: '^[\w./\\:-]+\x00(?:\.\w{2,4})?$'

secret_files:
  name: Request for a secret file
  severity: low
  tactics: [reconnaissance]
  techniques: [T1595.003]
  in: [web]
  strong:
    secret_file_requested:
      says: a file that holds secrets, history or source code
      pattern: |-
        ^(?:/[\w.-]*){0,3}/(?:\.(?:git/(?:config|head|index|logs/head)|svn/(?:entries|wc\.db)|hg/(?:hgrc|requires)|env(?:\.(?:local|prod\w*|dev\w*|bak|old|save))?|ht(?:access|passwd|digest)|(?:bash|zsh|mysql|psql)_history|bashrc|netrc|npmrc|pgpass
        |git-credentials|docker/config\.json|kube/config|vscode/sftp\.json)|(?:wp-)?config\.php(?:~|\.(?:bak|old|orig|save|swp|txt))|id_(?:rsa|dsa|ed25519)|web\.config)$

remote_inclusion:
  name: Remote file inclusion
  severity: medium
  tactics: [initial-access]
  techniques: [T1190]
  in: [web]
  strong:
    remote_script:
      says: the address of a script for the server to include
      pattern: |-
        ^(?:https?|ftps?)://[^\s?#]+(?:\.(?:txt|inc|dat)\?+|\.php\?\?+|/(?:shell|cmd|c99|r57|evil|backdoor|webshell|rfi\w*)\.(?:txt|php|jsp|aspx?)\??|/[^/]+\.\w{3}\x00[.\w]*)$
        |^(?:https?|ftp)://\d+\.\d+\.\d+\.\d+(?::\d+)?/[\w/.-]*\.(?:txt|sh|dtd|sct|hta|ps1)\??$|^(?:_server\[document_root\]|globals\[\w+\]|_conf\[path\])=(?:https?|ftp):|^\\\\\d+\.[\d.]+\\\w+\$?\\\w+\.(?:php|dll|exe|jsp|txt)
    inline_script:
      says: a stream wrapper that supplies code in place of a file
      pattern: '^data://text/plain|^data:(?:text/plain)?[;,].{0,10}<\?|\bphp://(?:fd|memory|temp|stdin|output)|^(?:glob|rar|ogg|zlib|ssh2\.\w+|compress\.\w+)://|^jar:(?:https?|file):'

ssrf:
  name: Server-side request forgery
  severity: medium
  tactics: [initial-access]
  techniques: [T1190]
  in: [web]
  strong:
    ssrf_metadata:
      says: a cloud's instance metadata address
      pattern: |-
        (?://|@|^)(?:169\.254\.(?:169\.254|170\.2)|metadata\.(?:google\.internal|tencentyun\.com)|100\.100\.100\.200|192\.0\.0\.192|\[(?:fd00:ec2::254|[0:]+ffff:(?:a9fe:|169\.254))|instance-data[/:]|kubernetes\.default\.svc)
        |\w://[^/]+/(?:latest/(?:meta-data|user-data|api/token)\b|computemetadata/v1)
    ssrf_disguised_address:
      says: a local address written so that a filter will not know it
      pattern: |-
        \w://(?:[^/@\s]*@)?(?:0x[\da-f]{8}|0x[\da-f]{1,2}\.(?:0x)?[\da-f.x]+|\d{9,12}|0\d{3,}\.[\d.]+|127\.(?:0\.)?\d+|0|\[[0:]*(?:ffff:(?:127\.[\d.]+|7f00:\w+))?\]|[\x{2460}-\x{24ea}][^/]*
        |(?:127|10|169[.-]254)[.-][\d.-]+\.(?:nip|xip|sslip)\.io|localtest\.me)(?:$|[:/])|\w://[^/@\s]+@(?:127\.0\.0\.1|localhost)\b
    ssrf_local_service:
      says: a service that listens only inside the server
      pattern: |-
        \w://(?:127\.0\.0\.1|localhost|0\.0\.0\.0|\[::1?\])(?::(?:21|22|23|25|445|2375|2379|3306|5432|6379|10250|11211|27017)\b|(?::\d+)?/server-status)|^(?:ldap|tftp|sftp|redis|smtp)://(?:127\.|localhost)|\bunix:[^|]{100,}\|https?:
    callback_domain:
      says: a domain that testing tools use to learn that a payload ran
      pattern: |-
        [\w-]\.(?:burpcollaborator\.net|oastify\.com|oast\.(?:pro|live|site|online|fun|me)|interact\.sh|dnslog\.cn|ceye\.io|r87\.(?:me|com))\b|\bbxss\.me\b

command_injection:
  name: Command injection
  severity: medium
  tactics: [initial-access, execution]
  techniques: [T1190, T1059]
  in: [web]
  strong:
    injected_command:
      says: a shell command after a separator
      pattern: |-
        (?:[;|`\n]|&&|\$\(|^[\s'"]*&)\s*(?:/?(?:usr/)?s?bin/)?
        (?:(?:whoami|uname|ifconfig|ipconfig|netstat|systeminfo)\s*(?:$|[;|&`)#]|\s-)
        |(?:cat|ls|rm|cd|chmod|type|dir|head|tail)\s+(?:-\w|[/~]|c:|\.\.)|(?:sleep|timeout)\s+\d+\s*(?:$|[;|&`)#'"])
        |(?:ping|nslookup|wget|curl|tftp|nc|ncat)(?:\.exe)?\s+(?:-|\d+\.|https?:|[\w-]+\.[a-z])|(?:ba)?sh\s+-[ci]|echo\s+\S+\s*[|>$]|powershell\s+-|cmd(?:\.exe)?\s*/c)
    injected_id:
      says: a short test command between shell separators
      pattern: '^[\w./-]{0,30}[''")]*\s*(?:[;|&\n]+\s*(?:id|ls|pwd|dir)\s*[;|&#\n]*$|(?:`|\$\()(?:id|ls|pwd|true|false)[`)])'
    injected_binary:
      says: the path of a system program
      pattern: '(?:^|[\s;|&`''"=(])/?(?:usr/)?bin/(?:id|(?:ba|z|da)?sh|cat|ls|sleep|busybox|whoami|nc|wget|curl)(?:$|[\s;|&`''")])|\bcmd\.exe\W{1,3}c\b'
    injected_field_separator:
      says: $IFS in place of a space
      pattern: '\$\{?IFS\b'
    shellshock:
      says: a Shellshock function definition
      in: [web, command, text]
      pattern: '\(\)\s*\{\s*(?::|_|ignored?)\s*;\s*\}'
    server_side_include:
      says: a server-side include directive
      pattern: '<!--\s*#\s*(?:exec|include|echo|printenv)\b'
    injected_tool:
      says: an interpreter or an administrator's tool after a separator
      pattern: |-
        (?:[;|`\n]|&&|[$<>]\(|^[\s'"]*&)\s*(?:sudo\s+)?(?:/?(?:usr/)?(?:local/)?s?bin/)?
        (?:(?:python[\d.]*|perl|ruby|php|node|lua)\s+-[cerM]\s*['"\w]|(?:ps|netstat|ss|uname|df|crontab|base64|xxd|kill|pkill|iptables|useradd|mkfifo|mknod)\s+(?:-\w|aux\b|/)
        |(?:touch|mkdir|cp|mv|tac|nl|more|less|find|grep|tee|od|strings|chown|tar|awk|sed)\s+(?:-\w+\s+)*/(?:tmp|etc|var|root|home|dev|proc|\s)|(?:dig|host|telnet|socat|busybox|ftpget|lwp-download|traceroute)\s+(?:\d+\.\d|[\w-]+\.[\w.-]*[a-z]{2}(?:$|[\s;|`)&])|wget|tcp)
        |getent\s+\w|expr\s+\d+\s*[-+* ]\s*\d|set\s+/a\s+\d|net1?\s+(?:user|localgroup|view|share)\b|(?:certutil|bitsadmin|mshta|regsvr32|rundll32|wmic|schtasks|tasklist)(?:\.exe)?(?:\s+[-/\w]|$)|reg\s+(?:query|add|save)\s+hk|type\s+%\w+%|for\s+/[fl]\s)
    command_as_value:
      says: a value that is a whole shell command
      pattern: |-
        ^\s*(?:(?:whoami|ifconfig|systeminfo|uname\s+-a|ipconfig\s+/all|netstat\s+-an\w*|net\s+user|ls\s+-(?:la|al)\w?(?:\s+/\S*)?)\s*;?$|ping\s+-[cn]\s*\d+\s+\d+\.[\d.]+$
        |(?:wget|curl)\s+(?:-\w+\s+)*(?:https?://)?\d+\.\d+\.\d+\.\d+[:/]\S+\s*(?:$|[;|&]|-o)|cmd(?:\.exe)?\s+/c\s+\w|(?:ba)?sh\s+-c\s+\S|echo\s.{1,200}>\s*\S+\.(?:php|jsp|aspx?|sh)$|nc\s.{0,40}-e\s)
        |^[\w.:/-]{1,40}\s*(?:[;|]|&&|\|\|)\s*(?:cat|tac|more|type)\s+[\w*-]+(?:\.\w{2,4}|\*)\s*[;#]?$|^[\s'"]*[;|&]+\s*(?:nslookup|ping)\s+[\w.-]+\s*[;|&]
    injected_substitution:
      says: a shell command whose output is substituted or piped to a shell
      pattern: |-
        (?:\$\(|^[\w./:-]{0,30}`)\s*(?:echo|printf|hostname|env|printenv|cat|ls|sleep|wget|curl|ping|nslookup)(?:\s[^`)]*)?[`)]|\|\s*(?:ba|z|da)?sh\s*(?:$|[;&`)#'"])|\|\s*base64\s+(?:-d|--decode)
        |/dev/(?:tcp|udp)/[\w.-]+/\d|\$\(\(\s*\d+\s*[-+* ]\s*\d+\s*\)\)|^[\w./-]{0,30}['")]*\s*(?:[;|]|&&)+\s*(?:echo\s+[\w$'"]+|hostname|env|printenv|ver|set|ip\s+a(?:ddr)?|ps)\s*(?:[;|&#]|$)
        |\b(?:iex|invoke-expression)\s*\(|\bnew-object\s+(?:system\.)?net\.(?:webclient|sockets)|\bpowershell(?:\.exe)?\s+-(?:e|nop|w|c)\w*\s
    injected_disguised_command:
      says: a shell command disguised with quotes, wildcards or empty variables
      pattern: |-
        /[?*]{3}/[?*\w]|/(?:[e?][t?]\?|[e?]\?c|\?tc|e\*c?)/[\w?*]|/etc/(?:p[a-z]*[?*\[]|sh[a-z]*[?*\[])|/(?:b\?n|\?in|bi\?)/|\{(?:cat|ls|echo|wget|curl|bash|base64|ping),[-/\w]
        |\b(?:w(?:['"\\^]|\$[@*])+h|wh(?:['"\\^]|\$[@*])+o|who(?:['"\\^]|\$[@*])+a)['"\\^$@*oami]*i\b|\bc(?:['"\\^]|\$[@*])*a(?:['"\\^]|\$[@*])+t['"]*\s+/|\bc(?:['"\\^]|\$[@*])+at\s+/
        |/e['"\\]+t['"\\]*c|/et['"\\]+c|/etc(?:\$\w+|\$\{\w+\})/|\bcat\s*<\s*/|\$\{(?:path|home|pwd):\d+:\d\}|%(?:comspec|programfiles|commonprogramfiles):~
  weak:
    injected_separator:
      says: a value that starts with a shell separator
      pattern: '^[\s''"$]*(?:;|\|\|?|&&?|`)\s*\w'
    injected_word:
      says: a value that is a shell command
      pattern: '(?:^|[\s|&;])(?:ping(?:\.exe)?\s+-[cni]\s*\d|dir[\s+|]+c:|cat\s+/\w|whoami$|(?:wget|curl)\s+http)'

code_injection:
  name: Code or template injection
  severity: medium
  tactics: [initial-access, execution]
  techniques: [T1190]
  in: [web]
  strong:
    jndi_lookup:
      says: a JNDI lookup, as in Log4Shell
      in: [web, command, text]
      pattern: '\$\{\s*jndi\s*:|\$\{(?:[a-z]{0,4}\$\{(?:lower|upper|::-|env:[^}]*:-|date:))'
    template_arithmetic:
      says: arithmetic in template braces
      pattern: '(?:\{\{|[$#*@]\{|<%=|\$\{\{)\s*[''"]?\d+[''"]?\s*[*+ -]\s*[''"]?\d+[''"]?\s*(?:\}|%>)'
    template_escape:
      says: template code that reaches for the runtime
      pattern: |-
        __(?:class|globals|subclasses|builtins|import|mro)__|\{\{\s*(?:config|self|request|lipsum|cycler)\s*[.}\[|]|freemarker\.template\.utility
        |_self\.env\.|constructor\s*\.\s*constructor|__proto__\s*[\[.\]]|constructor\]?[\[.]prototype|require\(['"]child_process|process\.mainmodule
    java_expression:
      says: a Java expression that runs code
      pattern: |-
        getruntime\s*\(\s*\)|java\.lang\.(?:runtime|processbuilder)\b|#_memberaccess|@ognl\.|class\.module\.classloader|[%$]\{\s*\(?#\w+\s*[=\[.]
    php_code:
      says: PHP code
      pattern: |-
        <\?(?:php\b|=)|\b(?:phpinfo|shell_exec|passthru|proc_open|base64_decode|file_(?:get|put)_contents|call_user_func(?:_array)?|var_dump)\s*\(
        |\b(?:system|exec|popen|assert)\s*\(\s*['"$]|\$_(?:get|post|request)\s*\[|(?:print|echo|die)\s*\(\s*md5\s*\(|eval-stdin\.php|allow_url_include|auto_prepend_file|think\\app/invokefunction
    xml_entity:
      says: an external XML entity
      pattern: '<!entity\s+(?:%\s*)?\w+\s+(?:system|public)\b'
    serialized_object:
      says: a serialized Java or PHP object
      pattern: '(?-i:\brO0AB[XQ]|\bO:\d+:"[\w\\]+":\d+:\{)'
    php_call:
      says: a PHP call that runs code or reveals the server
      pattern: |-
        \$\{\s*@?(?:print|eval|system|assert|phpinfo|md5|die|exit)\w*\s*\(|\b(?:eval|assert|include|require)(?:_once)?\s*\(\s*(?:\$\w|gz\w+\(|str_rot13\(|chr\(|\w+_decode\()|\bchr\(\d+\)\s*\.\s*chr\(
        |\b(?:create_function|pcntl_exec|highlight_file|show_source|php_uname|gzinflate|str_rot13|get_defined_(?:vars|functions)|getallheaders|fsockopen|move_uploaded_file|posix_\w+)\s*\(
        |\b(?:system|passthru|exec)\s*\(\s*(?:id|ls|whoami|pwd|dir|cat\s)[^)]*\)|\b(?:print_r|printf?|echo|exit|die)\s*\(\s*(?:md5|scandir|getcwd|glob)\s*\(|\b(?:readfile|fopen|scandir|fputs)\s*\(\s*['"$]
        |\$(?:_(?:server|cookie|files|env|session)|globals)\s*[\[{]|['"]\s*[;.]\s*(?:print|echo|die|exit|sleep)\s*\([^;]{0,60}\)\s*(?:;\s*(?://|#|\$)|\.\s*['"])|\(~['"]?\x{fffd}{3}
        |<\?\s+(?:print|echo|system|eval)\b|\[php\]\s*\w+\s*\(|^['"]?[\s+]*print\s*\((?:int\)\s*)?\d*\s*(?:[*-]|0x)
    php_framework_call:
      says: a request that makes a PHP framework call a function of the client's choice
      pattern: |-
        \\?think\\(?:app|container|request|view|template|config|lang)\b|/invokefunction\b|^call_user_func(?:_array)?$|\[#(?:post_render|pre_render|lazy_builder|access_callback)\]|\bpearcmd\b
        |-d\s*(?:auto_append_file|disable_functions|open_basedir|safe_mode|cgi\.force_redirect)\s*=|\{(?:php|if\s+\w+\(|system\(|\$smarty\.)|\{pboot:if
    java_reflection:
      says: a Java expression that reaches for classes by name
      pattern: |-
        \bT\s*\(\s*(?:java|org)\.\w|@(?:java|org|com)\.[\w.]+@\w|\.(?:getclass\(\)|class)\s*\.\s*(?:forname|getclassloader|getresource)|\bclass\.(?:classloader|forname\s*\()|scriptenginemanager
        |\bnew\s+(?:javax?\.(?:lang|io|net|util|naming)\.\w+|processbuilder)\s*\(|\b(?:redirect(?:action)?|action|method):\s*(?:[$%]\{|#)|#(?:context|application|attr|request|parameters)\s*[\[.]\s*['"\w]|xwork\.methodaccessor|\bopensymphony\.xwork
        |['"]\s*\.execute\(\)|\$\{(?:script|url|dns|file|base64decoder|sys|java|env|ctx|main|spring|k8s):\w|\$\{[^{}]{0,20}\$\{[^{}]{0,40}:-[^{}]{0,5}\}|\{\s*jndi:|__\$\{.+\}__::
    deserialization_gadget:
      says: a class that runs code when it is deserialized
      pattern: |-
        jdbcrowsetimpl|templatesimpl|invokertransformer|\bcommons\.collections4?\.functors|\bjava\.beans\.xmldecoder|objectdataprovider|['"]@type['"]\s*:\s*['"]L?(?:com\.sun|javax?|org\.apache)\.
        |!!(?:python/(?:object|name)|javax\.script)|!ruby/(?:object|hash):|_\$\$ND_FUNC\$\$_|\baced00057[2-7]|(?-i:\bAAEAAAD/////|\bc(?:os|posix|nt)\n(?:system|popen)\n|\b[OC]:\+?\d+:"[\w\\]+":\d+:)
        |\b(?:ldaps?|rmi|iiop)://[\w.:-]+/(?:exploit|basic/|tomcatbypass|deserialization)|\binit\s*=\s*runscript\b
    node_code:
      says: Node.js code that reaches the server
      pattern: |-
        \brequire\s*\(\s*['"`](?:node:)?(?:fs|os|net|vm|http|util)['"`]\s*\)\s*\.|\bchild_process['"`)\]]+\s*[.\[]|\b(?:exec|spawn|execfile|readfile|readdir|writefile)sync\s*\(|\bprocess\s*\.\s*(?:binding|exit|kill|cwd|dlopen)\s*\(
        |\b(?:global|globalthis|root)\s*\.\s*process\b|\breturn\s+(?:process|global|this\.process)\b|\bres(?:ponse)?\s*\.\s*(?:end|write|send)\s*\(\s*(?:\d|require|process)|['"]__proto__['"]\s*:|\[view options\]\[
    script_code:
      says: Python, Ruby, Perl or Lua code that runs a command
      pattern: |-
        \bos\s*\.\s*(?:system|popen|execute)\s*\(\s*['"]|\bsubprocess\s*\.\s*(?:popen|call|run|check_output|getoutput)\s*\(\s*[\['"]|\bimport\s+(?:os|subprocess|socket|time)\s*[;,]\s*\w+[.,;]|\beval\s*\(\s*compile\s*\(
        |\bio\s*\.\s*popen\s*\(|\bkernel\s*\.\s*(?:exec|system|open)\s*\(|[#@]\{\s*\[?\s*(?:`|%x|system|exec|sleep)\W|\bcreateobject\s*\(\s*"wscript\.shell|\b(?:eval|execute)\s*\(?\s*request\s*[(.\[]
    template_statement:
      says: a template's statement, or a call in template braces
      pattern: |-
        \{%-?\s*(?:import|include|for\s+\w+\s+in|set\s+\w+\s*=|print|debug|if\s.{1,80}%\})|<#(?:assign|list|include)\s|#(?:set|foreach|evaluate)\s*\(\s*\$\w|<%=?\s*(?:`|system|file\.|dir\.|runtime|eval|response\.write)|@\(\s*\d+\s*[*+ ]\s*\d+\s*\)
        |\{\{[^{}]{0,80}(?:\|\s*(?:attr|filter|map)\s*\(|\.constructor\b|\$(?:eval|on|emit)\b|\b(?:dump|range|system|popen|url_for|get_flashed_messages|include|lookup)\s*[(.]|['"]\.(?:class|getclass|touppercase))
        |(?:\{\{=?|[$#%*]\{|\[\[\$?\{?)\s*\(?\d+\s*\*\s*['"]?\d+['"]?\)?\s*[}\]]|%\{\s*\d+\s*[+ -]\s*\d+\s*\}|\$\{\s*(?:applicationscope|pagecontext|\.version|\.data_model|['"][^}]*\?new\b)
    xml_inclusion:
      says: XML that pulls in a file or an address
      pattern: |-
        <!doctype\s+[\w:-]+\s*(?:\[\s*(?:<!|%)|system\s+['"](?:file|https?|ftp|php|jar):)|<!entity\s+(?:%\s*)?\w+\s+['"]|<\w+:include\s[^>]*href|<xsl:(?:value-of|stylesheet)\b|<esi:\w
