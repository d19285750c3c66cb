# Signs of attack on a database or a browser in a request.
# Patterns are RE2, ignore case, and may break across lines.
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
        \bbenchmark\s*\(\s*\d[\d.e]*\s*,|\b(?:pg_sleep|randomblob|dbms_lock\.sleep|dbms_pipe\.receive_message|user_lock\.sleep)\s*\(\s*[\d'c]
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
    sql_union_disguised:
      says: a UNION SELECT with comments or odd spaces between its words
      pattern: |-
        union(?:all|distinct(?:row)?|[\s(\x00\xa0\x{fffd}+]|\*/)*(?:/\*.*\*/|/\*!\d*|(?:#|--)[^\n]*\n|[\x00\x0b\xa0\x{fffd}])(?:all|distinct|[\s(])*select
        |un(?:/\*\*/|union)ion|sel(?:/\*\*/|select)ect|uniunionon|seleselectct|\d(?:e\d*|\.)union\b|union\s+distinctrow\s
    sql_blind_condition:
      says: a condition that reads the database one answer at a time
      pattern: |-
        (?:[\d'"`)]|\*/)[\s)]*(?:and|or|xor|rlike|having|&&|\|\||\^)(?:[\s(!]|/\*[^*]*\*/)*(?:not[\s(]+)?(?:\d+\s*[=<>]+[\s(]*)?
        (?:ascii|ord|substr(?:ing)?|mid|left|len(?:gth)?|char_length|hex|i?if|ifnull|isnull|exists|cast|convert|strcmp|row|count|md5|chr|char|unicode
        |(?:current_|system_)?user|database|version|db_name|concat)\(
    sql_constant_condition:
      says: a closed value followed by a condition that is always true or false
      pattern: |-
        ^-?[\w@.%-]{0,30}(?:['"`]\)*\s*|\d\)*\s+)(?:and|or|xor|\|\||&&)[\s(]*(?:not\s+)?(?:(?:true|false|\d+)[\s)]*(?:--|#|/\*|;|limit\s)
        |(?:\d+|'\w*'|"\w*")\s*(?:[<>]=?|<=>|==|r?like\s|regexp\s|between\s|in\s*\(|is\s+(?:not\s+)?null)[\s(]*(?:[\d'"]|$|--|#)|[a-z]\w*\s+(?:like\s+'|is\s+not\s+null)|\w\s*=\s*\w\s*(?:--|#))
        |^\w{0,20}'\s*(?:or|and|\|\||&&)\s*(?:'\d?'?|\d|true)$|^\w{0,20}'\s*(?:=|like)\s*'(?:$|or)|^\w{0,20}['")]+\s*(?:having\s+\d|group\s+by\s+\w+\s+having|limit\s+\d[\d,]*\s*(?:--|#))
    sql_glued_condition:
      says: a condition joined on without spaces, or made of arithmetic
      pattern: |-
        ^-?\w{0,20}['"]\)*(?:/\*[^*]*\*/)*(?:or|and|xor)(?:/\*[^*]*\*/|\(|['"]\w*['"]\s*(?:=|like))|^-?\w{0,20}['")]*\s+(?:or|and)\s+(?:0x[\da-f]+\s*=|\d+\s*\*\s*\d+\s*[<>=]|''[-^&*]'|'?\w+\s*=\s*'\w*$)
        |^\(\s*case\s+when\s.{1,80}\sthen\s
    sql_error_function:
      says: an SQL function that returns data in an error message
      pattern: |-
        \b(?:gtid_sub(?:set|tract)|name_const|st_(?:lat|long|point)fromgeohash|fn_varbintohexstr|sqlvarbasetostr|json_(?:keys|storage_free)|uuid_to_bin)\s*\(
        |\bexp\s*\(\s*~|\b(?:geometrycollection|multi(?:point|polygon|linestring)|polygon|linestring)\s*\(\s*\(\s*select|\b(?:and|or)\s+(?:user|db_name\(\)|@@\w+)\s*[<>=]\s*\d
        |\bconcat(?:_ws)?\s*\(\s*(?:0x[\da-f]{2}|cha?r\(\d)|\b(?:version|user|database)\(\)\s*(?:\)|,\s*(?:0x|\d))
    sql_server_access:
      says: SQL that reaches files, programs or other servers
      pattern: |-
        \b(?:pg_(?:read_(?:binary_)?file|ls_dir)|lo_(?:im|ex)port|dblink(?:_connect)?|openrowset|opendatasource|sys_(?:eval|exec)|load_extension|sqlite_version|query_to_xml)\s*\(
        |\bsp_(?:executesql|oacreate|configure|makewebtask|addlogin)\b|\bcopy\s.{1,80}\s(?:to|from)\s+program\s+'|\battach\s+database\s+'|\bdeclare\s+@\w+\s+n?(?:var)?char
        |['")\d]\s*;\s*(?:truncate\s+table|alter\s+(?:table|user)|show\s+(?:tables|databases|columns)|set\s+@\w|prepare\s+\w+\s+from|load\s+data|handler\s+\S+\s+open)
    sql_json_condition:
      says: a condition written with JSON operators
      pattern: '\b(?:or|and)\s+(?:json_\w+\s*\(|''[{\[][^'']*''\s*(?:::jsonb?|[<@?]|->))'
    sql_select_as_value:
      says: a query in place of a value
      pattern: |-
        ^[\s(]*(?:sleep\s*\(\s*\d+\s*\)\s*(?:#|--|/\*|\)|$)|if\s*\([^,]{1,60}[=<>][^,]{1,40},\s*(?:\d+|sleep|\(select))|^\(+\s*select[\s(*]|\bselect\([\w*]+\)from\(
        |^-?\w{0,20}(?:['"]\)*|\d\)+)\s*select\s.{1,80}\sfrom\s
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

query_injection:
  name: NoSQL, LDAP or XPath injection
  severity: medium
  tactics: [initial-access]
  techniques: [T1190]
  in: [web]
  strong:
    query_operator:
      says: a NoSQL or LDAP operator in place of a value
      pattern: '(?:pass\w*|pwd|user(?:name)?|login|token)\]?\[\$(?:ne|gt|regex|nin)\]\s*=|\[\$where\]|\*\)\s*\(\|?\(?(?:uid|cn|objectclass|mail)=\*'
    nosql_always_true:
      says: a NoSQL condition that matches every record
      pattern: |-
        \{\s*['"]?\$(?:ne|gte?)['"]?\s*:\s*(?:""|''|undefined)\s*\}|\{\s*['"]?\$regex['"]?\s*:\s*['"]\^?\.[*+{]|^\{\s*['"]?\$(?:ne|gt|nin)['"]?\s*:|(?:pass\w*|pwd|user(?:name)?|login|token)['"]?\s*:\s*\{\s*['"]?\$(?:ne|gt|regex|nin|in|exists)\b
        |^\w+\[\$(?:ne|regex|nin|exists)\]\s*=(?:\d?|\w|\.\*|\^.*|true)$|['"]?\$where['"]?\s*:|['"\d]\s*,\s*\$(?:or|comment)\s*:
    nosql_script:
      says: JavaScript for a database to run
      pattern: |-
        ^[\w@.]{0,30}['"]\s*(?:\|\||&&)\s*(?:this\.\w+|['"]?\w*['"]?\s*===?\s*['"\d]|true\b)|\bdb\.\w+\.(?:find|insert|drop|remove|mapreduce)\w*\s*\(\s*[{)f]|['"\d)]\s*;\s*(?:return\s+(?:true|\d|['"]|this\.)|while\s*\(\s*(?:true|1)\s*\))|\bdo\s*\{[^}]*new\s+date\(\)
    ldap_filter:
      says: a closed LDAP filter followed by another
      pattern: |-
        ^[\w*@.-]{0,30}(?:\)+\s*\(+\s*(?:[|&!]\s*[()]|\|?(?:uid|cn|sn|mail|objectclass|userpassword|password|samaccountname|memberof)\s*[~<>]?=)|\*\)+\x00|\*\(\)?\|)|^\*?\(\s*[|&]\s*\((?:uid|cn|mail|objectclass)\s*=\s*\*\)|userpassword:2\.5\.13\.\d+:=
    xpath_probe:
      says: an XPath expression that walks the document
      pattern: |-
        ['"\d]\s*(?:or|and)\s+(?:count\s*\(\s*/|(?:string-length|starts-with|contains|substring)\s*\(\s*(?:name\s*\(|/)|(?:name|position|local-name)\s*\(\s*\)\s*=)|['"]\s*\)?\]\s*\|\s*//?[\w*]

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
    xss_any_handler:
      says: an event handler inside a tag, or after a closed attribute
      pattern: |-
        <[a-z][^<>]{0,200}[\s"'/`\x00]on[a-z]{3,40}[\s\x00]*=|["'][\s/]*on[a-z]{4,40}\s*=\s*["']?[\w.]+\s*[(`]|\bautofocus[\s/]+on[a-z]+\s*=
    xss_bare_script:
      says: a value that is a piece of script
      pattern: |-
        ^[\s;]*(?:(?:alert|prompt|confirm)\([\w.]*\);?$|(?:window|document|top)\.location(?:\.href)?\s*=\s*['"`])|<\w+:script\b|expre(?:/\*.*\*/)+ssion\s*\(
        |^[\w.-]{0,30}(?:['"]\s*[+ ]\s*[a-z_][\w.]*\([^()]{0,60}\)\s*[+ ]\s*['"]$|\*/\s*[a-z_][\w.]*\([^()]{0,60}\);?\s*/\*|['"]\s+\w+=[a-z_][\w.]*\([^()]*\)\s+\w+=['"]$)
    xss_hidden_call:
      says: a script call that is written to slip past a filter
      pattern: |-
        \((?:alert|prompt|confirm|eval)\)\s*[(`]|\b(?:alert|prompt|confirm)(?:\?\.\(|\.(?:call|apply|bind)\s*[(`]|/\*.*\*/\s*\()|\.(?:map|find|filter|some|every|foreach)\((?:alert|prompt|confirm|eval)\)
        |\b(?:window|self|top|this|parent|frames|globalthis|document)\s*\[\s*(?:['"`](?:alert|prompt|confirm|eval|cookie|domain)|['"`]\w{1,6}['"`]\s*[+ ]\s*['"`]|/\w+/\.source|atob|\d+\.\.tostring|/\*)
        |\bonerror\s*=\s*(?:alert|eval)\b|=\s*(?:alert|prompt|confirm)\s*[,;]\s*\w+\(|\(!!?\[\]\s*[+ ]\s*\[\]\)\s*\[|\[\]\s*\[\s*['"(](?:filter|constructor|flat|!\[\])
    xss_evaluation:
      says: script that runs a string as code, or sends cookies away
      pattern: |-
        \b(?:eval|settimeout|setinterval|execscript|function|constructor)\s*[(`]\s*(?:['"`]\s*(?:alert|prompt|confirm|document\.|return\s|\w{1,5}['"]\s*[+ ]\s*['"])|atob\s*\(|unescape\s*\(|string\.from|(?:window\.)?name\s*\)|location\b|decodeuri)
        |\bimport\s*\(\s*['"`](?:data:|(?:https?:)?//)|(?:['"`]\s*[+ ]|\$\{|\((?:btoa\()?)\s*document\s*\.\s*cookie|\bdocument\s*\.\s*write(?:ln)?\s*\(\s*['"`<]
    xss_string_breakout:
      says: a quote that ends a script's string, followed by a call
      pattern: |-
        ^[\w\s\\-]{0,30}['"`][\s)}\]]*(?:[;*|^&,-]+\s*[a-z_$][\w.$]*\s*(?:\([^()]{0,80}(?:\([^()]*\))?\)|`[^`]*`)\s*(?:;?\s*(?://|/\*)|[;*|^&,-]+\s*\w*[=(]?['"`])|;\s*(?:(?:window|document|top)\.)?location(?:\.href)?\s*=)
    xss_tag_breakout:
      says: a closed attribute or element, followed by a new tag
      pattern: |-
        ^[\w\s-]{0,20}(?:['"`]+\s*/?>|-->|</(?:title|textarea|noscript|style)>)[\s'">]*<[a-z]|<(?:img|image|video|audio)[\s/]+src\s*=\s*["']?[x1#]?["']?[\s/>]+(?:on|$)
        |<(?:svg|math)[^>]*>\s*<(?:animate|set|use|maction|mtext|foreignobject|handler)\b|[\s"'/](?:srcdoc|formaction)\s*=|\+ADw-/?[a-z]{3}|\bdata:(?:image/svg\+xml|(?:text|application)/(?:x-)?javascript)[^,]{0,30},\s*(?:alert|<svg[^>]*\son)
        |(?:href|src|action|data)\s*=\s*["']?\s*(?:java|vb)script\s*:\s*[^v;\s"']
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

protocol_attack:
  name: Header injection or session fixation
  severity: medium
  tactics: [initial-access]
  techniques: [T1190]
  in: [web]
  strong:
    header_split:
      says: a line break that starts a new response header
      pattern: |-
        ^[^\n]{0,60}[\r\n\x{560a}\x{560d}]\s*(?:set-cookie|location|refresh|content-(?:type|length|disposition)|transfer-encoding|x-xss-protection|x-forwarded-\w+|access-control-allow-\w+)\s*:
        |^(?:\S{0,60}\r)?\n\s?[a-z][\w-]{1,40}:\s?[\w=-]+$
    request_smuggled:
      says: a second request or response inside a value
      pattern: '[\r\n]HTTP/[12](?:\.\d)?\s\d{3}\b|\sHTTP/1\.[01]\r?\n\s*host\s*:|[\r\n](?:GET|POST|PUT|DELETE)\s+/\S*\s+HTTP/1'
    mail_command:
      says: a line break that starts a mail header or a mail server's command
      pattern: '^[^\n]{0,60}[\r\n]+(?:b?cc\s*:\s*\S+@|rcpt\s+to\s*:|mail\s+from\s*:|\w{1,8}\s+(?:capability\b|fetch\s+\d+[:\s]+[*(\d])|(?:flushall|slaveof|config\s+set)\b)'
    session_fixation:
      says: markup or script that sets the visitor's cookie
      pattern: '\bhttp-equiv\s*=\s*["'']?set-cookie|\.cookie\s*=\s*["''`]?\w*(?:sess|sid|token)\w*=|\.cookie\b[^;]{0,80};\s*(?:expires|domain)\s*='
