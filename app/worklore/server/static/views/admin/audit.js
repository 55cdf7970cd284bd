// The audit log, and the check of its hash chain.

import { gql, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { moment, nameOf, number } from "../../lib/format.js";
import { holds, homePath, session } from "../../lib/session.js";
import { button, choice, filters, scopeOptions, searchBox } from "../../ui/controls.js";
import { pagedTable, pages } from "../../ui/lists.js";
import { empty, orFailure } from "../../ui/states.js";
import { toast } from "../../ui/toast.js";

export const name = "audit";
export const title = "Audit log";

const LOG = gql`query AuditLog($scope: String, $filter: AuditFilter, $after: String) {
  auditLog(first: 50, after: $after, scope: $scope, filter: $filter) {
    nodes { at action targets actorId actor { ...Who } actingFor { ...Who } scope { path } }
    pageInfo { ...More }
  }
}`;
const VERIFY = gql`query VerifyAuditLog { auditVerification { intact problem } }`;

export async function draw({ scope = homePath(), action, actor }) {
  return {
    actions:
      holds("AUDITOR", session.viewer.organization.path) && button("Verify the chain", verify),
    content: [
      filters(
        {},
        searchBox("action", action, "Action, such as role or key.create"),
        searchBox("actor", actor, "Actor's handle"),
        choice("Scope", "scope", await scopeOptions(), scope),
      ),
      await orFailure(entries(scope, { action, actor })),
    ],
  };
}

async function entries(scope, filter) {
  const log = await pages(async (after) => (await request(LOG, { scope, filter, after })).auditLog);
  if (!log.first.nodes.length) return empty("No entry matches");
  return pagedTable(log, "Audit entries", {
    When: ({ at }) => h("time", { datetime: at }, moment(at)),
    Who: ({ actor, actorId, actingFor }) => [
      actor ? nameOf(actor) : h("code", actorId),
      actingFor && ` for ${nameOf(actingFor)}`,
    ],
    Action: ({ action }) => h("code", action),
    Scope: (entry) => entry.scope?.path,
    Targets: ({ targets: [first, ...rest] }) =>
      h("code.muted", first, rest.length > 0 && ` +${number(rest.length)}`),
  });
}

async function verify() {
  const { intact, problem } = (await request(VERIFY)).auditVerification;
  toast(
    intact ? "The log is intact" : `The log was tampered with: ${problem.toLowerCase()} entries`,
    { failed: !intact },
  );
}
