# docs/reference/configuration.md explains every key. ${NAME} reads the environment or .env.
timezone: UTC

# Most privileged first. Members are Slack user ids, emails or @user-groups.
roles:
  admin: [admin@example.com]
  manager: [manager@example.com]
  sre: [sre@example.com]
  senior-engineer: [senior@example.com]
  engineer: [engineer@example.com]
  sales-member: [sales@example.com]

databases:
  # "skillrail sample-data" fills this file. For your own data, change the url and remove "sample".
  production_readonly:
    url: sqlite:./data/sample.db
    sample: true

# With no key, model steps use their fallback, and say so.
models:
  default:
    provider: anthropic
    model: claude-sonnet-5-5
    api_key: ${ANTHROPIC_API_KEY}

# The alert webhooks and the API are each off without their secret. See docs/reference/http.md.
# http:
#   webhook_token: ${WEBHOOK_TOKEN}
#   jwt:
#     secret: ${JWT_SECRET}
#     audience: skillrail

# At L2, an alert's report offers fixes as buttons. Production, and all else, is L1: it only reports.
alerts:
  levels: { staging: L2 }
