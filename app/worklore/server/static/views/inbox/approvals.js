// Tool calls that wait for a person.

import { gql, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { nameOf } from "../../lib/format.js";
import { poll } from "../../lib/live.js";
import { when } from "../../ui/badges.js";
import { button, field, input } from "../../ui/controls.js";
import { formDialog } from "../../ui/dialog.js";
import { facts, notice, section } from "../../ui/page.js";
import { code } from "../../ui/text.js";
import { toast } from "../../ui/toast.js";
import { advance } from "./advance.js";

export const name = "approvals";
export const title = "Tool approvals";
export const nothing = [
  "No call is waiting",
  "An agent's call shows up here when its rules say to ask a person.",
];

const PENDING = gql`query PendingCalls($scope: String, $after: String) {
  approvals(first: 50, after: $after, filter: { status: PENDING, scope: $scope }) {
    nodes {
      id tool arguments redacted canDecide createdAt expiresAt scope { path } agent { ...Who } user { ...Who }
    }
    pageInfo { ...More }
  }
}`;
const DECIDE = gql`mutation DecideCall($input: ApprovalDecideInput!) {
  approvalDecide(input: $input) { approval { id } }
}`;

const read = async (scope, after) => (await request(PENDING, { scope, after })).approvals;

// The subscription has no topic for these, and they also lapse with no event.
export const list = (scope, after) => (after ? read(scope, after) : poll(() => read(scope)));

export const summary = ({ tool, agent, createdAt }) => [
  h("code", tool),
  h("div.meta", nameOf(agent), h("span.push", when(createdAt))),
];

export function details(call) {
  const decide = (choice) =>
    request(DECIDE, { input: { approval: call.id, ...choice } }).then(advance);
  const reject = () =>
    formDialog({
      title: "Reject this call",
      fields: field("Note", input("note"), "The agent is told this."),
      verb: "Reject",
      look: "danger",
      done: "Rejected",
      save: ({ note }) => decide({ approve: false, note: note || undefined }),
    });
  return [
    h("p.lead", `${nameOf(call.agent)} asks to call `, h("strong", call.tool)),
    call.canDecide
      ? h(
          "div.cluster",
          button("Approve", () => decide({ approve: true }).then(() => toast("Approved")), {
            look: "primary",
            key: "a",
          }),
          button("Reject", reject, { key: "x" }),
        )
      : notice("grey", "Somebody else decides this one."),
    facts({
      In: call.scope?.path,
      For: call.user && nameOf(call.user),
      Asked: when(call.createdAt),
      Lapses: when(call.expiresAt),
    }),
    call.redacted &&
      notice("amber", "Sensitive values are masked here. The call would run with the originals."),
    section("It would run once, with exactly these arguments", code(call.arguments)),
  ];
}
