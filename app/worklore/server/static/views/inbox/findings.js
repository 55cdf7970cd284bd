// Entries of the review queue, which the tabs for conflicts and for review divide between them.

import { gql, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { percent, sentence } from "../../lib/format.js";
import { link } from "../../lib/router.js";
import { holds } from "../../lib/session.js";
import { badge } from "../../ui/badges.js";
import { button, linkButton } from "../../ui/controls.js";
import { excerpt, itemBadges, itemCard, itemLink } from "../../ui/knowledge.js";
import { notice, section } from "../../ui/page.js";
import { prose } from "../../ui/text.js";
import { toast } from "../../ui/toast.js";
import { retireItem } from "../organization/forms.js";
import { advance } from "./advance.js";

const QUEUE = gql`query ReviewQueue($scope: String, $reasons: [ReviewReason!], $after: String) {
  reviewQueue(first: 50, after: $after, scope: $scope, reasons: $reasons) {
    nodes {
      knowledge { ...Item private promotedFrom { ...Item } }
      findings { reason similarity other { ...Item } }
    }
    pageInfo { ...More }
  }
}`;
const CONFIRM = gql`mutation Confirm($id: ID!) { confirm(input: { ids: [$id] }) { items { id } } }`;
const OVERRIDE = gql`mutation ConfirmConflict($winner: ID!, $loser: ID!) {
  conflictConfirm(input: { winner: $winner, loser: $loser }) { winner { id } }
}`;
const REASONS = {
  DUE: "Its review date has passed.",
  CONTRADICTED: "Reviews of the runs that used it lean against it.",
  WEAKLY_SOURCED: "It has no source or approval, or its writer doubted it.",
  ONE_OFF: "It was drawn from one run, and no review has borne it out.",
  NEVER_USED: "It has never been served.",
  SOURCE_CHANGED: "What it was drawn from has changed.",
};

export const listFor = (reasons) => async (scope, after) => {
  const { nodes, pageInfo } = (await request(QUEUE, { scope, reasons, after })).reviewQueue;
  return { nodes: nodes.map(({ knowledge, findings }) => ({ ...knowledge, findings })), pageInfo };
};

export const summary = ({ text, scope, findings }) => [
  excerpt(text),
  h(
    "div.meta",
    [...new Set(findings.map(({ reason }) => reason))].map((reason) =>
      badge("STALE", sentence(reason)),
    ),
    scope.path,
  ),
];

export function details(item) {
  const decides = item.private || holds("REVIEWER", item.scope.path);
  const act = (mutation, variables, done) => async () => {
    await request(mutation, variables);
    toast(done);
    advance();
  };
  const prevail = (winner, loser) =>
    act(OVERRIDE, { winner: winner.id, loser: loser.id }, "Overridden");

  function finding({ reason, other, similarity }, index) {
    if (!other) return notice("amber", REASONS[reason] ?? sentence(reason));
    const first = item.findings.findIndex((one) => one.other) === index;
    // Only the nearer of two items can override the other.
    const reaches = (winner, loser) =>
      `${winner.scope.path}/`.startsWith(`${loser.scope.path}/`) || loser.scope.path === "platform";
    return section(
      `${reason === "DUPLICATE" ? "May repeat" : "May conflict with"} this${similarity ? `, ${percent(similarity)} alike` : ""}`,
      itemCard(other),
      decides &&
        h(
          "div.cluster",
          reaches(item, other) &&
            button("Override it", prevail(item, other), { key: first ? "o" : undefined }),
          reaches(other, item) &&
            button("Let it prevail", prevail(other, item), { key: first ? "p" : undefined }),
        ),
    );
  }

  return [
    h("div.meta", itemBadges(item), item.scope.path),
    h("div.lead", prose(item.text)),
    h(
      "div.cluster",
      decides && [
        button("It still holds", act(CONFIRM, { id: item.id }, "Confirmed"), {
          look: "primary",
          key: "a",
        }),
        button("Retire", () => retireItem(item), { key: "x" }),
      ],
      linkButton("Open the item", itemLink(item)),
      linkButton("Lineage", link("lineage", { item: item.id })),
    ),
    item.findings.map(finding),
    item.promotedFrom && section("Its source, as it is now", itemCard(item.promotedFrom)),
  ];
}
