// Patterns worth a proposal.

import { gql, request } from "../../lib/api.js";
import { ownScopes, pathsTo } from "../../lib/directory.js";
import { h } from "../../lib/dom.js";
import { sentence } from "../../lib/format.js";
import { current, here } from "../../lib/router.js";
import { badge } from "../../ui/badges.js";
import { button, field, textarea } from "../../ui/controls.js";
import { formDialog } from "../../ui/dialog.js";
import { excerpt, itemCard } from "../../ui/knowledge.js";
import { facts, notice, section } from "../../ui/page.js";
import { prose } from "../../ui/text.js";
import { reviewCard } from "../runs/reviews.js";
import { advance } from "./advance.js";

export const name = "recommendations";
export const title = "Recommendations";
export const nothing = [
  "Nothing to recommend",
  "Corrections that recur, and items that several workspaces share, show up here.",
];

const LIST = gql`query Recommendations($scope: String, $kinds: [RecommendationKind!], $after: String) {
  recommendations(first: 20, after: $after, scope: $scope, kinds: $kinds) {
    nodes {
      id kind reason knowledgeKind step scope { path } knowledge { ...Item } reviews { ...Cited }
    }
    pageInfo { ...More }
  }
}`;
const ACCEPT = gql`mutation Accept($input: RecommendationAcceptInput!) {
  recommendationAccept(input: $input) { proposal { id } }
}`;
const FROM_REVIEWS = ["RECURRING_CORRECTION", "PROVEN_LEARNING", "OFTEN_CORRECTED"];
const MOST_SCOPES = 100;

/** Comparing siblings reads every item beneath a scope, so in a very large one it waits to be asked. */
async function putsOffSiblings(scope) {
  const beneath = (await ownScopes()).filter(({ path }) => !scope || pathsTo(path).includes(scope));
  return beneath.length > MOST_SCOPES && !current().params.siblings;
}

export const preface = async (scope) =>
  (await putsOffSiblings(scope)) &&
  notice(
    "amber",
    h(
      "span",
      "These come from reviews. ",
      h("a", { href: here({ siblings: "yes" }) }, "Compare sibling workspaces too"),
      ", which takes longer for so many.",
    ),
  );

export async function list(scope, after) {
  const kinds = (await putsOffSiblings(scope)) ? FROM_REVIEWS : undefined;
  const { nodes, pageInfo } = (await request(LIST, { scope, kinds, after })).recommendations;
  return { nodes: nodes.map((node) => ({ ...node, listedFor: scope })), pageInfo };
}

export const summary = ({ kind, reason, scope }) => [
  excerpt(reason),
  h("div.meta", badge(kind), scope.path),
];

export const details = (entry) => [
  h("div.meta", badge(entry.kind)),
  h("div.lead", prose(entry.reason)),
  h(
    "div.cluster",
    button("Make a proposal", () => accept(entry), { look: "primary", key: "a" }),
  ),
  facts({ Suggests: `${sentence(entry.knowledgeKind)} for ${entry.scope.path}`, Step: entry.step }),
  entry.knowledge.length > 0 &&
    section(
      "Items",
      entry.knowledge.slice(0, 10).map((item) => itemCard(item)),
    ),
  entry.reviews.length > 0 &&
    section(
      "Reviews",
      entry.reviews.slice(0, 10).map((review) => reviewCard(review)),
    ),
];

// A draft may cost a call to a model, so none is asked for until the proposal is made.
const accept = ({ id, listedFor }) =>
  formDialog({
    title: "Make a proposal",
    fields: field(
      "Text",
      textarea("text"),
      "Leave it empty, and Worklore drafts it. Another reviewer decides.",
    ),
    verb: "Propose",
    done: "Proposed",
    save: ({ text }) =>
      request(ACCEPT, {
        input: { recommendation: id, scope: listedFor, text: text || undefined },
      }).then(advance),
  });
