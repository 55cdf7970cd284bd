// One item: what it says, its facts, and its history as diffs.

import { found, gql, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { moment, nameOf, percent } from "../../lib/format.js";
import { link } from "../../lib/router.js";
import { holds } from "../../lib/session.js";
import { tag, when } from "../../ui/badges.js";
import { button, copyButton, linkButton } from "../../ui/controls.js";
import { audienceOf, itemBadges, itemCard } from "../../ui/knowledge.js";
import { pagedRows, pages } from "../../ui/lists.js";
import { facts, notice, section } from "../../ui/page.js";
import { code, prose, textDiff } from "../../ui/text.js";
import { editItem, promoteItem, restoreItem, retireItem } from "./forms.js";

const ITEM = gql`query ItemDetails($id: ID!) {
  node(id: $id) {
    ... on Knowledge {
      ...Item confidence private tags source metadata expiresAt validFrom validUntil retiredReason
      overrides { ...Item }
    }
  }
}`;
const HISTORY = gql`query History($id: ID!, $after: String, $first: Int!) {
  node(id: $id) {
    ... on Knowledge {
      versions(first: $first, after: $after) {
        nodes { number text createdAt author { ...Who } }
        pageInfo { ...More }
      }
    }
  }
}`;
const ROLE_FOR = { MEMORY: "WRITER", LEARNING: "REVIEWER", SKILL: "REVIEWER", GUIDELINE: "ADMIN" };

export async function itemDetails(id) {
  const [{ node }, history] = await Promise.all([
    request(ITEM, { id }),
    pages((after) => versions(id, after)),
  ]);
  const item = found(node, "item");
  return [
    h("div.meta", itemBadges(item)),
    h("div.lead", prose(item.text)),
    item.retiredReason && notice("grey", `Retired: ${item.retiredReason}`),
    h("div.cluster", actions(item), linkButton("Lineage", link("lineage", { item: id }))),
    facts({
      Scope: item.scope.path,
      About: audienceOf(item),
      Confidence: percent(item.confidence),
      Tags: item.tags.length > 0 && h("div.meta", item.tags.map(tag)),
      Source: item.source,
      "True from": item.validFrom && moment(item.validFrom),
      "True until": item.validUntil && moment(item.validUntil),
      Expires: item.expiresAt && moment(item.expiresAt),
      Id: h("div.cluster", h("code.grow.clip", item.id), copyButton("id", item.id)),
    }),
    item.metadata && section("Metadata", code(item.metadata)),
    item.overrides.length > 0 &&
      section(
        "Overrides",
        item.overrides.map((loser) => itemCard(loser)),
      ),
    section("History", pagedRows(history, version)),
  ];
}

function actions(item) {
  if (!item.private && !holds(ROLE_FOR[item.kind], item.scope.path)) return [];
  if (item.status === "RETIRED") return button("Restore", () => restoreItem(item));
  return [
    item.kind !== "LEARNING" && button("Edit", () => editItem(item), { key: "e" }),
    !item.private && item.scope.path.includes("/") && button("Promote", () => promoteItem(item)),
    button("Retire", () => retireItem(item)),
  ];
}

/** A page of versions, each with the text before it. The last one's is on the next page. */
async function versions(id, after) {
  const read = async (variables) =>
    found((await request(HISTORY, { id, ...variables })).node, "item").versions;
  const { nodes, pageInfo } = await read({ after, first: 10 });
  const older = pageInfo.hasNextPage
    ? (await read({ after: pageInfo.endCursor, first: 1 })).nodes
    : [];
  const earlier = [...nodes.slice(1), ...older];
  return {
    nodes: nodes.map((node, index) => ({ ...node, before: earlier[index]?.text })),
    pageInfo,
  };
}

const version = ({ number, text, before, author, createdAt }) =>
  h(
    "div.row",
    h(
      "div.meta",
      h("strong", `Version ${number}`),
      author && nameOf(author),
      h("span.push", when(createdAt)),
    ),
    before === text ? h("p.muted", "The text stayed the same.") : textDiff(before ?? text, text),
  );
