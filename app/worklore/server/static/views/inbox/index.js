// All that waits for a person. Each tab is a module with:
//   name, title    how it is addressed and shown
//   nothing        the heading and advice for when it is empty
//   list(after)    a page of entries, each with an `id`
//   summary(entry) the content of an entry's row
//   details(entry) the chosen entry, with its actions
//   lookup(id)     optionally, an entry that a link names but the first page does not hold

import { current, here } from "../../lib/router.js";
import { pagedRows, pages, row } from "../../ui/lists.js";
import { chosenTab, page, pane, tabBar } from "../../ui/page.js";
import { empty, failure } from "../../ui/states.js";
import * as conflicts from "./conflicts.js";
import * as due from "./due.js";
import * as proposals from "./proposals.js";
import * as recommendations from "./recommendations.js";

const TABS = [proposals, recommendations, conflicts, due];

export default async function inbox(params) {
  const tab = chosenTab(TABS, params);
  const frame = (...panes) => page({ title: "Inbox", tabs: tabBar(TABS, tab) }, panes);
  try {
    return frame(await queue(tab, params.entry));
  } catch (error) {
    return frame(pane({ label: tab.title }, failure(error)));
  }
}

async function queue(tab, wanted) {
  const seen = new Map();
  const entries = await pages(async (after) => {
    const listed = await tab.list(after);
    for (const entry of listed.nodes) seen.set(entry.id, entry);
    return listed;
  });
  const entry = seen.get(wanted) ?? (wanted && (await lookup(tab, wanted, entries, seen))) ?? entries.first.nodes[0];
  if (!entry) return pane({ label: tab.title }, empty(...tab.nothing));

  // Pin the choice, so that a live update never slides another entry under a key that is being pressed.
  if (current().name === "inbox" && current().params.entry === wanted && chosenTab(TABS, current().params) === tab) {
    history.replaceState(null, "", here({ entry: entry.id }));
  }
  const draw = (node) => row({ param: "entry", id: node.id, chosen: entry.id }, tab.summary(node));
  return [
    pane({ label: tab.title, look: "queue" }, seen.size ? pagedRows(entries, draw) : empty(...tab.nothing)),
    pane({ label: "Details", key: entry.id }, await tab.details(entry)),
  ];
}

/** An entry that is not on the first page: by the tab's own means, or else on a later page. */
async function lookup(tab, id, { first, after }, seen) {
  if (tab.lookup) return tab.lookup(id);
  for (let { pageInfo } = first; pageInfo.hasNextPage && !seen.has(id); ) {
    ({ pageInfo } = await after(pageInfo.endCursor));
  }
  return seen.get(id);
}
