// Promoted copies whose source has changed.

import { gql, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { sentence } from "../../lib/format.js";
import { link } from "../../lib/router.js";
import { badge, when } from "../../ui/badges.js";
import { button, linkButton } from "../../ui/controls.js";
import { excerpt, itemBadges, itemCard } from "../../ui/knowledge.js";
import { section } from "../../ui/page.js";
import { prose } from "../../ui/text.js";
import { retireItem } from "../organization/forms.js";
import { advance } from "./advance.js";

export const name = "flagged";
export const title = "To reassess";
export const nothing = ["Nothing to reassess", "A promoted copy shows up here when its source changes."];

const LIST = gql`query Flagged($after: String) {
  flagged(first: 50, after: $after) {
    nodes { ...Item reassessment { flag flaggedAt } promotedFrom { ...Item } }
    pageInfo { ...More }
  }
}`;
const CLEAR = gql`mutation ClearFlag($id: ID!) { flagClear(input: { id: $id }) { knowledge { id } } }`;

export const list = async (after) => (await request(LIST, { after })).flagged;

const flag = ({ reassessment }) => badge("STALE", sentence(reassessment.flag));

export const summary = (item) => [
  excerpt(item.text),
  h("div.meta", flag(item), item.scope.path, h("span.push", when(item.reassessment.flaggedAt))),
];

export const details = (item) => [
  h("div.meta", flag(item), itemBadges(item), item.scope.path),
  h("div.lead", prose(item.text)),
  h("div.cluster",
    button("It still holds", () => request(CLEAR, { id: item.id }).then(advance), { look: "primary", key: "a" }),
    button("Retire", () => retireItem(item), { key: "x" }),
    linkButton("Lineage", link("lineage", { item: item.id })),
  ),
  item.promotedFrom && section("Its source, as it is now", itemCard(item.promotedFrom)),
];
