// How each agent is doing over time, marked where learnings arrived.

import { found, gql, request } from "../../lib/api.js";
import { agents, pathsTo } from "../../lib/directory.js";
import { h } from "../../lib/dom.js";
import { nameOf } from "../../lib/format.js";
import { link } from "../../lib/router.js";
import { choice, filters, linkButton } from "../../ui/controls.js";
import { row, rows } from "../../ui/lists.js";
import { page, pane } from "../../ui/page.js";
import { empty } from "../../ui/states.js";
import { evaluation } from "./evaluation.js";

const AGENT = gql`query Agent($handle: String!) {
  actor(handle: $handle) { ... on Agent { ...Who home { path } } }
}`;
const LEARNINGS = gql`query Learnings($path: String!) {
  scope(path: $path) {
    knowledge(first: 20, filter: { kinds: [LEARNING] }) { nodes { ...Item createdAt } }
  }
}`;
const LENGTHS = [
  ["WEEK", "By week"],
  ["DAY", "By day"],
  ["MONTH", "By month"],
];
const MARKS = 8;

export default async function agentsView(params) {
  const known = await agents();
  const handle = params.agent ?? known[0]?.handle;
  if (!handle) {
    return page(
      { title: "Agents" },
      pane({ label: "Evaluation" }, empty("No agents yet", "An admin adds them under Admin.")),
    );
  }
  const agent = found((await request(AGENT, { handle })).actor, "agent");
  const length = params.length ?? "WEEK";
  const actions = [
    filters({}, choice("Period", "length", LENGTHS, length)),
    linkButton("Its runs", link("runs", { agent: handle })),
    agent.home &&
      linkButton("What it sees", link("composed", { agent: handle, scope: agent.home.path })),
  ];
  const entry = (one) =>
    row({ param: "agent", id: one.handle, chosen: handle }, h("span.clip", nameOf(one)));
  return page(
    { title: nameOf(agent), trail: agent.home?.path, actions },
    pane({ label: "Agents", look: "rail" }, rows(known.map(entry))),
    pane(
      { label: "Evaluation", key: handle },
      await evaluation(handle, length, await learningsOf(agent)),
    ),
  );
}

/** The latest learnings that reach the agent at its home, oldest first. */
async function learningsOf({ handle, home }) {
  const levels = await Promise.all(
    (home ? pathsTo(home.path) : []).map((path) => request(LEARNINGS, { path })),
  );
  return levels
    .flatMap(({ scope }) => scope?.knowledge.nodes ?? [])
    .filter(({ actor }) => !actor || actor.handle === handle)
    .sort((a, b) => new Date(a.createdAt) - new Date(b.createdAt))
    .slice(-MARKS);
}
