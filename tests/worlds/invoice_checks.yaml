scopes: [acme/payables, acme/legal, globex/payables]
users:
  ana: {acme/payables: WRITER}
  lee: {acme/legal: READER}
  gus: {globex/payables: READER}
knowledge:
  two: {scope: acme, key: checks, text: Invoices pass two checks.}
  three: {scope: acme/payables, key: checks, text: Invoices pass three checks.}
