// All that waits for a person. Each tab is a module with:
//   name, title         how it is addressed and shown
//   nothing             the heading and advice for when it is empty
//   list(scope, after)  a page of entries at or beneath a scope, each with an `id`
//   summary(entry)      the content of an entry's row
//   details(entry)      the chosen entry, with its actions
//   lookup(id)          optionally, an entry that a link names but the first page does not hold
//   preface(scope)      optionally, something to show above the list

import { here } from "../../lib/router.js";
import { choice, filters, scopeOptions } from "../../ui/controls.js";
import { pagedRows, pages, row } from "../../ui/lists.js";
import { chosenTab, page, pane, tabBar } from "../../ui/page.js";
import { empty, failure } from "../../ui/states.js";
import * as approvals from "./approvals.js";
import * as conflicts from "./conflicts.js";
import * as due from "./due.js";
import * as proposals from "./proposals.js";
import * as recommendations from "./recommendations.js";

const TABS = [proposals, approvals, recommendations, conflicts, due];

export default async function inbox(params) {
  const tab = chosenTab(TABS, params);
  const [scopes, panes] = await Promise.all([
    scopeOptions(),
    queue(tab, params).catch((error) => pane({ label: tab.title }, failure(error))),
  ]);
  const actions = filters({ entry: null }, choice("Scope", "scope", scopes, params.scope));
  return page({ title: "Inbox", tabs: tabBar(TABS, tab, { scope: params.scope }), actions }, panes);
}

async function queue(tab, { scope, entry: wanted }) {
  const address = location.hash;
  const preface = await tab.preface?.(scope);
  const seen = new Map();
  const entries = await pages(async (after) => {
    const listed = await tab.list(scope, after);
    for (const entry of listed.nodes) seen.set(entry.id, entry);
    return listed;
  });
  const entry =
    seen.get(wanted) ??
    (wanted && (await lookup(tab, wanted, entries, seen))) ??
    entries.first.nodes[0];
  if (!entry) return pane({ label: tab.title }, preface, empty(...tab.nothing));

  // Pin the choice, so that a live update never slides another entry under a key that is being
  // pressed.
  if (location.hash === address) history.replaceState(null, "", here({ entry: entry.id }));
  const draw = (node) => row({ param: "entry", id: node.id, chosen: entry.id }, tab.summary(node));
  return [
    pane(
      { label: tab.title, look: "queue" },
      preface,
      seen.size ? pagedRows(entries, draw) : empty(...tab.nothing),
    ),
    pane({ label: "Details", key: entry.id }, await tab.details(entry)),
  ];
}

/** An entry that is not on the first page: by the tab's own means, or else on a later page. */
async function lookup(tab, id, { first, after }, seen) {
  if (tab.lookup) return tab.lookup(id);
  for (let { pageInfo } = first; pageInfo.hasNextPage && !seen.has(id);) {
    ({ pageInfo } = await after(pageInfo.endCursor));
  }
  return seen.get(id);
}
