# The sample company's desk. Every setting is described in docs/settings.md.

company:
  name: Tallyhouse
  voice: Warm, plain and brief. Say "we", and use no jargon or exclamation marks.

# Made-up records. Cards say so for as long as a connector is set to `sample`.
connectors:
  billing: sample
  logs: sample
  status: sample

# slack:
#   channels: [C0SUPPORT]   # default: every internal channel that the bot is in

# The people in the demo and the playground. Put your own Slack member ids here.
approvers:
  - { users: [U0LEAD], upTo: { usd: 500 } }
  - { users: [U0FINANCE] }
maxCredit: { usd: 500, eur: 500 }
timeZone: UTC

limits: { delegations: 4, noProgress: 2, calls: 30, ticketUsd: 1, dayUsd: 50 }
