# What is known of programs, for putting their command lines in one form.

# Programs that run the rest of their line. Each has its options that take a value, and how many
# operands of its own come first.
wrappers:
  busybox: {}
  builtin: {}
  command: {}
  doas: {valued: -u -C}
  env: {valued: -u -C --unset --chdir}
  exec: {valued: -a}
  flock: {valued: -w -E, operands: 1}
  ionice: {valued: -c -n}
  nice: {valued: -n}
  nohup: {}
  runuser: {valued: -u -g}
  setsid: {}
  stdbuf: {valued: -i -o -e}
  sudo: {valued: -u -g -C -D -h -p -R -T -U --user --group}
  taskset: {operands: 1}
  time: {valued: -f -o}
  timeout: {valued: -k -s --signal, operands: 1}
  toybox: {}
  unbuffer: {}
  xargs: {valued: -I -n -P -d -L -a}

shells: [ash, bash, dash, ksh, sh, su, zsh]

# Each option's usual spelling, with its others. Switches are written together in this order, then
# the options with a value. Those under `ignored` change nothing that matters, and are left out.
options:
  auditctl: {valued: {e: ''}}
  base64: {switches: {d: D decode}, ignored: i ignore-garbage}
  chattr: {ignored: f V}
  chmod: {switches: {R: recursive}, ignored: c f v changes quiet silent verbose}
  cp: {switches: {r: R recursive}, ignored: f p v force verbose}
  curl:
    switches: {O: remote-name}
    valued: {o: output, T: upload-file, d: data data-binary, F: form, H: header, A: user-agent, X: request, u: user, x: proxy, m: max-time}
    ignored: f k L s S fail insecure location show-error silent
  history: {switches: {c: ''}}
  killall: {valued: {s: signal}, ignored: q quiet}
  ln: {switches: {s: symbolic, f: force}, ignored: n v verbose}
  ls: {switches: {l: '', a: all, R: recursive}}
  mv: {ignored: f v force verbose}
  nc: &netcat {switches: {l: listen}, valued: {e: exec, c: sh-exec, p: source-port, w: wait}, ignored: n v nodns verbose}
  ncat: *netcat
  netcat: *netcat
  pkill: {switches: {f: full}}
  rm: {switches: {r: R recursive, f: force}, ignored: v verbose}
  shred: {switches: {u: remove, z: zero}, valued: {n: iterations}, ignored: f v force verbose}
  systemctl: {valued: {s: signal}, ignored: f q force no-block no-pager now quiet runtime system, operands_first: true}
  tee: {switches: {a: append}}
  truncate: {valued: {s: size}, ignored: c no-create}
  uname: {switches: {a: all}}
  useradd: {switches: {o: non-unique}, valued: {u: uid, g: gid, G: groups, s: shell, d: home-dir, p: password}, ignored: m M create-home}
  wget: {valued: {O: output-document, P: directory-prefix, U: user-agent}, ignored: c q continue no-check-certificate quiet}

# Programs whose quoted phrases are text to look for or to print, and never run.
searching: [ack, ag, egrep, fgrep, grep, rg, zgrep]
printing: [echo, logger, printf]

# Windows programs that take - for /, and the other names of some.
slashed: [auditpol, bcdedit, bitsadmin, cmd, cmdkey, msiexec, net, nltest, reg, regsvr32, schtasks, taskkill, vssadmin, wevtutil, whoami, wmic]
windows_names: {net1: net, pwsh: powershell}

powershell:
  aliases:
    gcim: Get-CimInstance
    gwmi: Get-WmiObject
    icm: Invoke-Command
    iex: Invoke-Expression
    irm: Invoke-RestMethod
    iwr: Invoke-WebRequest
    rcim: Remove-CimInstance
    rwmi: Remove-WmiObject
    saps: Start-Process
    spsv: Stop-Service
  # Any beginning of a parameter's name will do for it. The first that fits is taken.
  parameters:
    add-mppreference: &defender [ExclusionPath, ExclusionProcess, ExclusionExtension, DisableRealtimeMonitoring, DisableBehaviorMonitoring, DisableIOAVProtection, DisableScriptScanning]
    set-mppreference: *defender
    get-wmiobject: [Class, ComputerName]
    invoke-command: [ComputerName, ScriptBlock]
    invoke-webrequest: [Uri, OutFile]
