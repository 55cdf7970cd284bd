# An invented company. Load it with `worklore apply examples/org.yaml`.
scopes:
  acme/finance: {name: Finance}
  acme/finance/payables: {name: Payables}
  acme/finance/claims: {name: Claims}

users:
  ana:
    roles: {acme/finance/payables: writer}
  rev:
    roles: {acme/finance: reviewer}

agents:
  assistant:
    home: acme/finance/payables
    actsForUsers: true

policy:
  acme: {runRetentionDays: 365}
  acme/finance/claims: {capture: metadata}

knowledge:
  - scope: acme
    kind: guideline
    key: missing-values
    text: Never invent a value. If a document does not state it, leave it empty.
  - scope: acme
    key: review
    text: Our default review has two stages.
  - scope: acme/finance/claims
    key: review
    text: "Cases here pass three review stages: clerk, assessor and legal."
  - scope: acme/finance/payables
    text: Lay extracted invoices out as a table, with the due date first.
    tags: [layout]
