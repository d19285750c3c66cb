# Sigma's name: the ECS names. A rule may also use any ECS name directly.

# Processes
CommandLine: [process.command_line]
CurrentDirectory: [process.working_directory]
Image: [process.executable]
ParentCommandLine: [process.parent.command_line]
ParentImage: [process.parent.executable]
User: [user.name]

# Web servers
c-ip: [source.ip]
cs-method: [http.request.method]
cs-referer: [http.request.referrer]
cs-uri-query: [url.original]
cs-uri-stem: [url.path]
cs-user-agent: [user_agent.original]
sc-status: [http.response.status_code]
