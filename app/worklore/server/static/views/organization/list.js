// One scope's own items, with search and filters.

import { found, gql, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { tag, when } from "../../ui/badges.js";
import { choice, filters, searchBox } from "../../ui/controls.js";
import { AUDIENCES, excerpt, itemBadges } from "../../ui/knowledge.js";
import { pagedRows, pages, row } from "../../ui/lists.js";
import { empty } from "../../ui/states.js";

const ITEMS = gql`query Items($path: String!, $filter: KnowledgeFilter, $after: String) {
  scope(path: $path) {
    knowledge(first: 50, after: $after, filter: $filter) {
      totalCount
      nodes { ...Item tags updatedAt }
      pageInfo { ...More }
    }
  }
}`;
const KINDS = [["", "Any kind"], "MEMORY", "LEARNING", "SKILL", "GUIDELINE"];
const STATUSES = [["", "Active"], "RETIRED", "EXPIRED"];

export async function itemList(scope, { from, q, kind, about, status, item: chosen }) {
  const path = from ?? scope;
  const filter = { words: q?.trim() || undefined, kinds: kind, about, statuses: status };
  const items = await pages(
    async (after) =>
      found((await request(ITEMS, { path, filter, after })).scope, "scope").knowledge,
  );
  const { totalCount } = items.first;

  const draw = (item) =>
    row(
      { param: "item", id: item.id, chosen },
      excerpt(item.text),
      h(
        "div.meta",
        itemBadges(item),
        item.tags.slice(0, 4).map(tag),
        h("span.push", item.version > 1 && `v${item.version} · `, when(item.updatedAt)),
      ),
    );
  const nothing =
    q || kind || about || status
      ? empty("Nothing matches", "Try fewer words, or clear a filter.")
      : empty("Nothing is kept here yet", "This scope still inherits everything above it.");

  return [
    filters(
      { item: null },
      searchBox("q", q, "Search this scope"),
      choice("Kind", "kind", KINDS, kind),
      choice("Audience", "about", [["", "Any audience"], ...Object.entries(AUDIENCES)], about),
      choice("Status", "status", STATUSES, status),
    ),
    h(
      "div.section",
      h("h2", `${count(totalCount, "item")} in ${path}`),
      totalCount ? pagedRows(items, draw) : nothing,
    ),
  ];
}
