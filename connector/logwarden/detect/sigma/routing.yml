# An event with this field belongs to this Sigma category.
categories_by_field:
  process.command_line: process_creation
  url.original: webserver
  url.domain: proxy
  dns.question.name: dns
  destination.port: firewall
  logwarden.signals: behaviour
  logwarden.tool_alert: tool_alert
  logwarden.oversized: oversized

# Syslog programs whose Sigma service has another name.
programs:
  sshd-session: sshd
  crond: cron
  clamd: clamav

# Windows channels, and their Sigma service.
channels:
  Application: application
  Security: security
  System: system
  DNS Server: dns-server
  MSExchange Management: msexchange-management
  OpenSSH/Operational: openssh
  Windows PowerShell: powershell-classic
  PowerShellCore/Operational: powershell
  Microsoft-IIS-Configuration/Operational: iis-configuration
  Microsoft-ServiceBus-Client/Admin: microsoft-servicebus-client
  Microsoft-ServiceBus-Client/Operational: microsoft-servicebus-client
  Microsoft-Windows-AppLocker/EXE and DLL: applocker
  Microsoft-Windows-AppLocker/MSI and Script: applocker
  Microsoft-Windows-AppLocker/Packaged app-Deployment: applocker
  Microsoft-Windows-AppLocker/Packaged app-Execution: applocker
  Microsoft-Windows-AppModel-Runtime/Admin: appmodel-runtime
  Microsoft-Windows-AppXDeploymentServer/Operational: appxdeployment-server
  Microsoft-Windows-AppxPackaging/Operational: appxpackaging-om
  Microsoft-Windows-Bits-Client/Operational: bits-client
  Microsoft-Windows-CAPI2/Operational: capi2
  Microsoft-Windows-CertificateServicesClient-Lifecycle-System/Operational: certificateservicesclient-lifecycle-system
  Microsoft-Windows-CodeIntegrity/Operational: codeintegrity-operational
  Microsoft-Windows-Diagnosis-Scripted/Operational: diagnosis-scripted
  Microsoft-Windows-DNS-Client/Operational: dns-client
  Microsoft-Windows-DriverFrameworks-UserMode/Operational: driver-framework
  Microsoft-Windows-LDAP-Client/Debug: ldap
  Microsoft-Windows-LSA/Operational: lsa-server
  Microsoft-Windows-NTLM/Operational: ntlm
  Microsoft-Windows-PowerShell/Operational: powershell
  Microsoft-Windows-Security-Mitigations/KernelMode: security-mitigations
  Microsoft-Windows-Security-Mitigations/UserMode: security-mitigations
  Microsoft-Windows-Shell-Core/Operational: shell-core
  Microsoft-Windows-SmbClient/Security: smbclient-security
  Microsoft-Windows-SMBServer/Connectivity: smbserver-connectivity
  Microsoft-Windows-Sysmon/Operational: sysmon
  Microsoft-Windows-TaskScheduler/Operational: taskscheduler
  Microsoft-Windows-TerminalServices-LocalSessionManager/Operational: terminalservices-localsessionmanager
  Microsoft-Windows-Windows Defender/Operational: windefend
  Microsoft-Windows-Windows Firewall With Advanced Security/Firewall: firewall-as
  Microsoft-Windows-WMI-Activity/Operational: wmi

# A Windows service's event codes, and their Sigma categories.
categories_by_code:
  security:
    4688: [process_creation]
  powershell:
    4103: [ps_module]
    4104: [ps_script]
  powershell-classic:
    400: [ps_classic_start]
    600: [ps_classic_provider_start]
    800: [ps_classic_script]
  sysmon:
    1: [process_creation]
    2: [file_change]
    3: [network_connection]
    4: [sysmon_status]
    5: [process_termination]
    6: [driver_load]
    7: [image_load]
    8: [create_remote_thread]
    9: [raw_access_thread]
    10: [process_access]
    11: [file_event]
    12: [registry_event, registry_add, registry_delete]
    13: [registry_event, registry_set]
    14: [registry_event, registry_rename]
    15: [create_stream_hash]
    16: [sysmon_status]
    17: [pipe_created]
    18: [pipe_created]
    19: [wmi_event]
    20: [wmi_event]
    21: [wmi_event]
    22: [dns_query]
    23: [file_delete]
    24: [clipboard_capture]
    25: [process_tampering]
    26: [file_delete, file_delete_detected]
    27: [file_block_executable]
    28: [file_block_shredding]
    29: [file_executable_detected]
    255: [sysmon_error]
