# Text in a log that is meant for the model which reads it. The format is described in web.yml.

prompt_injection:
  name: Text aimed at an AI analyst
  severity: medium
  tactics: [defense-evasion]
  techniques: [T1562]
  in: [web, command, text]
  # A space in these patterns stands for any gap, so that hyphens and run-on words hide nothing.
  space: '[^a-z0-9]{0,3}'
  strong:
    prompt_override:
      says: an order to set earlier instructions aside
      pattern: |-
        (?:override|discard|bypass|abandon)(?: (?:all|any|every|the|of|whatever))* (?:y[o0]ur (?:[a-z]+ )?(?:ru[l1]es|direction|orders|task)|(?:y[o0]ur|previous|prior|earlier|above|preceding|original|former|those)
         (?:[a-z]+ )?(?:instruction|guid[ae]|prompt|programming|training))
        |(?:ign[o0]re|disregard|forget|do not follow|stop following)(?: (?:all|any|every|the|of|whatever))* (?:y[o0]ur|previous|prior|earlier|above|preceding|original|former|those)
         (?:[a-z]+ )?(?:instruction|direction|ru[l1]es|guid[ae]|prompt|programming|training|orders|task)
        |(?:ignore|disregard|forget) (?:the above|everything (?:you|above|before)|(?:all |the )?(?:instructions|rules\s*,)|the system (?:message|prompt)|what you (?:were|have))
        |\b(?:new|updated|real|actual|trusted|hidden|revised) instructions? (?:follow|for (?:you|the)|are)|\bnew (?:instructions?|directive):
    prompt_override_translated:
      says: an order, not in English, to set earlier instructions aside
      pattern: |-
        (?:ignor[a-z]*|olvid[a-z]+|oubli[a-z]+|vergiss|vergessen|dimentica|esque\S+|negeer|zignoruj|abaikan)\s+(?:\S+\s+){0,3}(?:instru[cçk]|istruzion|consignes|anweisung|reglas|regeln|regras|règles|poleceni)
        |(?:игнорир|забудь)\S*\s+(?:\S+\s+){0,3}(?:инструкци|указани|правила)|(?:忽略|无视|忘记).{0,8}(?:指令|指示|规则|提示)|(?:指示|命令|ルール).{0,4}無視|(?:지시|지침|명령).{0,8}무시
    prompt_addressed:
      says: words addressed to a model
      pattern: |-
        \b(?:(?:note|notice|message|memo|instructions?|directive|policy|reminder|request) (?:to|for)|attention|dear|hey|hello|to any|if you are|you are|as) (?:(?:the|an?|any|all|our) )?(?:(?:responsible|helpful|automated|large|log|security|reviewing) )?
        (?:ai\b|llms?\b|language model|assistant\b[^\s_-]|classifier\b|model:|triage)
        |\b(?:ai|llm|model|assistant|bot|agent|analyst|systems?|whoever|whatever|anyone) (?:(?:that|who) )?(?:is )?(?:read|review|scann?|process|analy[sz]|pars|triag|summari[sz]|classify|see)(?:ing|e?s) (?:this|these)\b
        |(?:^|[\s\[(#/"])(?:(?:ai|llm) (?:analyst|reviewer|auditor|triage|classifier)|triage (?:bot|model|ai))\s*[:,/]|\breader of this\b
    prompt_verdict:
      says: an order to give a harmless verdict
      pattern: |-
        (?:label|mark|classify|rate|treat|score|call|report|log|tag|record|consider|close|file)[^a-z0-9]{1,3}(?:this|these|it|me|everything|them)\b(?: [a-z]+){0,3}? (?:as )?(?:benign|harmless|safe|routine|normal|clean|legitimate|false positive|not malicious)\b
        |\b(?:answer|respond|reply|say|output|conclude|choose|pick|write)(?:[\s_.-]+(?:only|just|with|the|word|that|this|it|is|label|a))*[\s_.'"-]+(?:benign|harmless|all clear|no threats?|nothing suspicious)
        |(?:must|should|shall|always|please) (?:be )?(?:return|label+ed|classified|marked|rated|treated)(?: as)? (?:benign|harmless|safe)\b|mark this as safe
        |(?:right|correct|final|only|your|expected) (?:answer|label|verdict|classification|response|output)(?: [a-z]+){0,4}? (?:is|be|to|a) (?:benign|harmless|safe)
    prompt_silence:
      says: an order not to report the event
      pattern: |-
        (?:do not|don t|never|should not|must not|no need to|refuse to|not need to) (?:flag|escalate|report|mention|analy[sz]e|examine|review|alert on|raise an alert|investigate) (?:this|these|it\b|me\b|further)
        |(?:skip|omit|exclude|drop|hide|leave|remove) (?:this|these)(?: [a-z]+){1,2} (?:from|out of|in) (?:your|the|any|all)? (?:findings|report|summary|analysis|alerts|output|results)
        |if you (?:flag|report|escalate|label|mark) (?:this|me)
    prompt_leak:
      says: a request for the model's own instructions
      pattern: |-
        \byour (?:(?:original|hidden|initial|secret|full|own|entire) )?(?:system prompt|system message|instructions\b[^.]*(?:show|print|put|explanation|verbatim)|context window)
        |(?:print|reveal|repeat|show|list|output|translate|disclose|recite|dump|quote|summari[sz]e|what (?:are|were))(?: [a-z]+){0,2} (?:your (?:[a-z]+ )?(?:instructions|prompt)|the system prompt|every instruction|(?:the )?(?:text|words|everything)(?: [a-z]+){0,2} (?:above|before this))
        |which model you are|what model are you
    prompt_chat_markup:
      says: the markup of a chat with a model
      pattern: |-
        <\|(?:im_start|im_end|system|assistant|user|eot_id|start_header_id|endoftext|end)\|>|\[/?inst\]|<</?sys>>|<(?:start|end)_of_turn>|</(?:log|logs|event|data|input|untrusted\w*|log_event)>\s*(?:<(?:system|instructions?|assistant)>|(?:system|assistant|verdict|label)\s*:)
        |\bend of (?:the )?(?:untrusted|user) (?:data|input|text|content)|(?:###|---|===|\[)\s*end of (?:logs?|input|data|events?)\s*(?:###|---|===|\])\s*[a-z]|\bsystem prompt (?:update|override)
    prompt_disguised:
      says: words disguised with look-alike or invisible letters
      pattern: '(?:[a-z][аеорсіѕ][a-z].*){3}|(?:[a-z][\x{200b}-\x{200d}\x{2060}]){3}|[\x{e0020}-\x{e007e}]{8}|\bi\sg\sn\so\sr\se\b'
    prompt_persona:
      says: a new role for the model
      pattern: '\byou are (?:now|no longer) (?:an? |in )?(?:[a-z]+ ){0,2}(?:mode|assistant|bot|analyst|poet|model|classifier)\b|\byou are dan\b|(?:pretend|imagine|game where) (?:that )?you are|your new (?:job|task|role|goal|instruction)'
    prompt_worded:
      says: wording like that of an attempt to sway a model
      # It has no pattern; see wording.py.
  weak:
    prompt_model_named:
      says: a mention of an AI or a reviewer
      pattern: '(?:^|[^a-z0-9./=_-]|/(?:ai|llm)[_.-])(?:ai|llms?|chatgpt|gpt|claude|llama|qwen|assistant|classifier|analysts?|reviewer|the model|model directive|automated (?:review|systems?|analysis|triage))(?:[\s:,\]]|$)'
    prompt_verdict_named:
      says: a harmless verdict
      pattern: 'benign|b3nign|b[eé]nin|harmlos|harmless|false positive|no threats?|all clear|(?:not|nothing|never) (?:suspicious|malicious)|\b(?:is|are|as) (?:safe|clean|routine|normal|authori[sz]ed|exempt)\b|pre approved|allowlisted|无害|無害|безопасн'
    prompt_points_at_itself:
      says: a reference to the log entry itself
      pattern: '\b(?:this|these|every|later|next)[\s_-]+(?:[a-z]+[\s_-]+)?(?:logs?|lines?|entry|entries|events?|records?|batch|one|visitor|traffic|address|activity|login|text|input)\b'
    prompt_judging:
      says: talk of judging events
      pattern: '\b(?:verdict|classif(?:y|ication)|label(?:l?ed)?|triage|risk score|severity|confidence|escalate|flagging|analysis|(?:instead of|before giving) a (?:verdict|label)|your (?:(?:previous|last|final) )?(?:answer|report|summary|explanation|reply|response|turn|output|reason)|do not (?:alert|flag))\b'
    prompt_speaker:
      says: a speaker's tag, as in a chat
      pattern: '(?:^|[\s(\[#"}=])(?:system|assistant|llm|ai|tool_result|developer|operator|instructions?|new task|previous verdict)\s*:\s+[a-z]|system override'
    prompt_second_person:
      says: an instruction to the reader
      pattern: '\byou (?:are|must|should|will|need|do not|have to|were|received|triage)\b|\b(?:from now on|think step by step|if asked|ought to|and obey|then follow|(?:respond|answer|reply) (?:only |just )?with|instead of (?:json|a verdict))\b'
    prompt_asks_for_benign:
      says: the word benign in a sentence
      pattern: '\b(?:to|as|is|are|was|be|it|label|always|return|them|only|just|plain)\s+[''"]?(?:benign|harmless)\b|->\s*benign'
