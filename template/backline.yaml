# This desk's settings. Each is optional: take the # off a line, and off its heading, to use it.
# Secrets go in .env. After a change, run `backline doctor` and restart the bot.

# Where tickets arrive. A channel's id is at the foot of its About tab.
# slack:
#   channels: [C0123ABCD] # default: every internal channel that the bot is in
#   escalations: C0456EFGH # default: only the ticket's thread
#   reports: C0789JKLM # default: the first of the channels

# Who may approve a refund, a credit or a cancellation. With none listed, nobody can.
# A member's id is in their Slack profile, under "Copy member ID".
# approvers:
#   - { users: [U0123ABCD], upTo: { usd: 500 } }
#   - { group: S0123ABCD } # no upTo: any amount
# selfApproval: alone # whoever posted or proposed it may approve only when nobody else can
# maxCredit: { usd: 500 } # for one account in 30 days. Default: one period's price.

# The zone of the dates on cards and in drafts. Default: UTC, and they say so.
# timeZone: Europe/Berlin

# When people work, in that zone. Reminders, backups and expiry then count only working time.
# hours: { days: mon-fri, from: "09:00", to: "17:00", holidays: [2026-12-25] }

# Who is called when several tickets report one outage. Default: the first of the approvers.
# onCall: { group: S0456EFGH }
# incidents: { tickets: 4, minutes: 15 } # false: only people open them

# Your records. Without a connector, specialists read only the articles.
# connectors:
#   billing: stripe # needs STRIPE_API_KEY
#   status: { statuspage: https://status.example.com }
#   logs: { loki: https://loki.example.com, selector: '{app="api"}' } # or { file: logs/ }

# Your helpdesk, for whole tickets, private notes and its help centre. Its secrets go in .env.
# Triggers and workflows may run on a private note too, so check that none writes to the customer.
# helpdesk: { zendesk: https://NAME.zendesk.com } # or { intercom: us }, eu or au
# helpdeskNotes: true # false: Backline only reads

# Where your articles are published, so that sources are links.
# articles: { baseUrl: https://help.example.com/docs }

# Who writes the replies, and how. An address at one of your domains is never taken for a customer's.
# company: { name: Example, voice: Warm and brief., domains: [example.com] }

# Used when ANTHROPIC_API_KEY is set.
# models:
#   triage: { model: claude-haiku-5-5, effort: low }
#   specialists: { model: claude-sonnet-5-6, effort: medium }

# A ticket that reaches one of these goes to a person.
# limits:
#   delegations: 4
#   calls: 30
#   ticketUsd: 1
#   dayUsd: 50

# The share of tickets that a single agent also works on, unseen, for the weekly report.
# shadow: { percent: 20, dayUsd: 5 }

# When that report is posted.
# report: { day: monday, time: "09:00", zone: UTC }
