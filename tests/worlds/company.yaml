# Every role and sort of agent, and no knowledge yet.
scopes: [acme/finance/ap/payables, acme/finance/claims, acme/legal, globex/payables]
groups: [acme/finance/ap]
users:
  rea: {acme/finance/ap/payables: READER}
  ana: {acme/finance/ap/payables: WRITER}
  rev: {acme/finance: REVIEWER}
  dee: {acme/finance: ADMIN}
  aud: {acme: AUDITOR}
  lee: {acme/legal: WRITER}
  gus: {globex/payables: WRITER}
agents:
  bot: {home: acme/finance/ap/payables, actsForUsers: true}
  sharer:
    home: acme/finance/ap/payables
    writeScopes: [WORKSPACE, GROUP, DOCUMENT]
    defaultWriteScope: WORKSPACE
  roamer: {home: acme/finance, roles: {acme/legal: WRITER}}
