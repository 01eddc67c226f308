version: 1
current: gateway
models:
  gateway:
    base_url: https://gateway.example/v1
    model: large
    max_tokens: 8000
    temperature: 0.5
  hosted:
    provider: openai
    model: small
    key_env: WORK_KEY
  own:
    command: [mytool, --quiet]
idle_timeout: 10m
allow_http: ["http://192.168.1.20:8000"]
agents: [claude, codex]
rules:
  link-missing: warning
skill_folders: [~/team/skills]
link_claude: false
