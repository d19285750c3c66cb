# Signs of attack in a request. Patterns are RE2, ignore case, and may break across lines.
# A strong sign is rarely innocent; a weak one matters in company. Training sets the weights.
# `in` lists the contexts. In `text`, every number reads 0, so patterns there use \d+ for digits.

sqli:
  name: SQL injection
  severity: medium
  tactics: [initial-access]
  techniques: [T1190]
  in: [web]
  strong:
    sql_union:
      says: a UNION SELECT that appends another query
      pattern: |-
        (?:[\d'")]|null|/)[\s)]*union(?:[\s(]|/\*[^*]*\*/)+(?:(?:all|distinct)(?:[\s(]|/\*[^*]*\*/)+)?select\b
        |union[\s(]+(?:all[\s(]+)?select[\s(]+(?:null|\d|@@|['"*]|\w+\s*[,(])
    sql_tautology:
      says: a comparison of constants joined with AND or OR
      pattern: |-
        (?:[\d'"`)]\s*|\s)(?:and|or|xor|where|having|\|\||&&)(?:[\s(]|/\*\*/)+(?:not[\s(]+)?
        (?:-?\d+\)*\s*(?:=|<>|!=|like\b|[+*-]\d[\d+*-]*=)|['"][\w%]{0,12}['"]\s*(?:=|like\b))[\s(]*[\d'"-]
    sql_breakout:
      says: a closed quote followed by an SQL condition
      in: [web, text]
      pattern: |-
        ['"][\s+)]*(?:or|and)[\s+(]*(?:['"]\w{0,12}['"]|\d+)\s*(?:=|like\b)\s*(?:['"]\w{0,12}(?:$|\s|--|#)|\d+\s*(?:--|#|/\*))
        |['"][\s)]*or\s+(?:true|\d)\s*(?:--|#)
    sql_delay:
      says: an SQL function that stalls the database
      pattern: |-
        \b(?:pg_sleep|benchmark|randomblob|dbms_lock\.sleep|dbms_pipe\.receive_message|user_lock\.sleep)\s*\(\s*[\d'c]
        |(?:and|or|xor|select|rlike|if\(|[,(=+*|])[\s(]*sleep\s*\(\s*\d|waitfor\s+(?:delay|time)\s+'
    sql_catalog:
      says: a database's own catalogue tables
      pattern: |-
        information_schema\s*\.|\bsys(?:ibm\.|objects|columns|users|databases)|\bsqlite_master\b|\bmysql\.(?:user|db)\b
        |\bpg_(?:catalog|shadow|user)\b|from\s+(?:all_(?:users|tables)|dual)\b|rdb\$\w|\bmaster\.\.|@@(?:version|datadir|hostname)
    sql_exploit_function:
      says: an SQL function used to leak data or run commands
      pattern: |-
        \b(?:extractvalue|updatexml|load_file|make_set|elt|xmltype|regexp_substring|generate_series|crypt_key)\s*\(
        |\b(?:utl_inaddr|utl_http|ctxsys|dbms_utility|dbms_xmlgen)\.\w|\bxp_(?:cmdshell|dirtree|regread)|into\s+(?:out|dump)file\b
        |procedure\s+analyse\s*\(|\bconvert\s*\(\s*int\s*,|floor\s*\(\s*rand\s*\(
    sql_stacked:
      says: a second SQL statement after a semicolon
      pattern: |-
        [\d'")]\s*;[\s(]*(?:select\s+[\w(*@'"]|drop\s+(?:table|database|function)|insert\s+into|delete\s+from|update\s+\w+\s+set
        |exec(?:ute)?\s+\w|declare\s+@|shutdown\b|create\s+(?:table|or\s+replace|function)|begin\s+\w|call\s+\w+\(|i?if\s*\(\s*\d+\s*=)
    sql_column_probe:
      says: an ORDER BY that counts columns
      pattern: '[\d''")]\s*(?:order|group)\s+by\s+\d+\s*(?:--|#|/\*|$)'
    sql_subquery:
      says: a subquery spliced into an expression
      pattern: |-
        (?:['"]\s*(?:\+|\|\||,)?|\b(?:and|or|rlike|where)|\d\s*[=,*])[\s(]*\(\s*select[\s(]|case\s+when\s*\(?\s*\d+\s*=\s*\d
        |\(\s*\d+\s*=\s*\d+\s*\)\s*\*|\biif\s*\(\s*\d+\s*=
    sql_char_chain:
      says: a string assembled from CHAR() calls
      pattern: 'cha?r\(\d+\)\s*(?:\|\||\+|,|\s)\s*cha?r\(\d+\)|\bchar\(\d+,\d+,\d+'
    sql_comment_out:
      says: a closed quote with the rest of the query commented out
      pattern: '^[\w@.%-]{0,30}[''"]\)*;?\s*(?:--(?:\s|-|$)|#\s*$|/\*\s*$)'
    sql_versioned_comment:
      says: SQL keywords hidden in comments
      pattern: '/\*!\d*\s*(?:union|select|and|or)|\b(?:and|or|select|union|from)/\*\*/\w'
  weak:
    sql_select:
      says: a SELECT statement
      pattern: '\bselect[\s(]+(?:\*|count\(|null\b|distinct\s|top\s+\d|case\s|[\w.]+\s*[,(]|[\w.]+\s+from\s)'
    sql_trailing_comment:
      says: a trailing SQL comment
      pattern: '[\s\d''")](?:--\s*-?|#)\s*(?:\w{4})?$'
    sql_early_quote:
      says: a quote that closes a value early
      pattern: '^-?[\w%]{0,12}(?:[''"]\)+|[''"][\s;,]|\d[''"]|\)\s*(?:and|or|where|as)\b)'
    sql_quote_then_keyword:
      says: an SQL keyword after a closing quote
      pattern: '[''")]\s*(?:or|and|where|having|rlike|in\s+boolean\s+mode)[\s()]+[\w''"(-]*\s*[=<>(]'
    sql_function:
      says: an SQL function call
      pattern: '\b(?:(?:group_)?concat(?:_ws)?|substr(?:ing)?|ascii|unhex|ifnull|cast|md5|database|version|user)\s*\('

xss:
  name: Cross-site scripting
  severity: medium
  tactics: [initial-access]
  techniques: [T1189]
  in: [web]
  strong:
    xss_script_tag:
      says: a script tag
      pattern: '<\s*/?\s*script(?:[\s>/]|$)'
    xss_script_popup:
      says: a script that opens a dialog or reads cookies
      in: [web, text]
      pattern: '(?:<script[^>]*>|\bon(?:error|load|focus|mouseover)\s*=|javascript:)[\s"'']*(?:(?:alert|prompt|confirm)\s*[(`]|document\.cookie)'
    xss_event_handler:
      says: an HTML event handler
      pattern: |-
        (?:[\s"'/`]|^)on(?:error|load|(?:dbl)?click|focus(?:in)?|blur|mouse[a-z]+|key[a-z]+|pointer[a-z]+|toggle|start|begin|finish|scroll
        |animation[a-z]+|transition[a-z]+|input|change|submit|resize|drag[a-z]*|wheel|pageshow|readystatechange)\s*=\s*["'`]?[a-z\[(]
    xss_script_url:
      says: a URL that runs script
      pattern: |-
        (?:j\s*a\s*v\s*a|vb|live)\s*s\s*c\s*r\s*i\s*p\s*t\s*:\s*(?:[a-uw-z_][\w.]*\s*[(=`\[]|/[/*])|data:\s*text/html\s*[;,]
    xss_popup:
      says: a test call to alert, prompt or confirm
      pattern: '(?:^|[^\w.]|window\.|top\.)(?:alert|prompt|confirm)(?:\s*\(\s*(?:[\d''"/`)]|document|xss|string\.)|`)'
    xss_active_tag:
      says: a tag that loads or runs content
      pattern: |-
        <\s*(?:i?frame|frameset|object|embed|applet|base|meta|link|bgsound|i?layer|isindex|style|form|marquee|xml|xss|body|\?import|t:set)[\s/>]
    xss_css:
      says: script in a style
      pattern: ':\s*expression\s*\(|-moz-binding\s*:|behaviou?r\s*:\s*url|@import\s*[''"u]'
  weak:
    xss_tag:
      says: an HTML tag
      pattern: '<(?:/?[a-z][a-z0-9:]{0,12}(?:\s|/?>|/)|!--|!\[cdata)'
    xss_attribute_breakout:
      says: a quote that closes an HTML attribute
      pattern: '^[\w\s-]{0,20}(?:[''"`]+\s*/?>|>[''"]+\s*[<>]|-->|</(?:title|textarea)>)'
    xss_dom:
      says: script that touches the page or its cookies
      pattern: '\bdocument\s*\.\s*(?:cookie|write|domain|location)|\bfromcharcode\b|\.innerhtml\s*=|\beval\s*\('
    xss_resource:
      says: an attribute that loads a resource
      pattern: '[\s"''/](?:(?:dyn|low|data)?src(?:doc)?|href|background|(?:form)?action|style)\s*=\s*\S'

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
    path_metadata:
      says: a cloud's instance metadata address
      pattern: '//(?:169\.254\.169\.254|metadata\.google\.internal|100\.100\.100\.200)\b'
    path_padding:
      says: a path padded to slip past a filter
      pattern: '(?:\.[/\\]+){4}|[/\\]\.{3,}(?:[/\\]|\w|\{)|\.{12}'
  weak:
    path_step_up:
      says: a step up the directory tree
      pattern: '(?:^|[/\\])(?:\.\.|0x2e0x2e)(?:[/\\]|0x2f|0x5c|\W)'
    path_null_byte:
      says: a NUL byte that cuts a name short
      pattern: '^[\w./\\:-]+\x00(?:\.\w{2,4})?$'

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
    query_operator:
      says: a NoSQL or LDAP operator in place of a value
      pattern: '(?:pass\w*|pwd|user(?:name)?|login|token)\]?\[\$(?:ne|gt|regex|nin)\]\s*=|\[\$where\]|\*\)\s*\(\|?\(?(?:uid|cn|objectclass|mail)=\*'
    header_split:
      says: a line break that starts a new response header
      pattern: '^[^\n]{0,60}[\r\n]\s*(?:set-cookie|location|content-(?:type|length))\s*:'
