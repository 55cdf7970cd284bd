// Runs, newest first, and the trace of the chosen one.

import { gql, request } from "../../lib/api.js";
import { agents } from "../../lib/directory.js";
import { h } from "../../lib/dom.js";
import { duration, nameOf } from "../../lib/format.js";
import { badge, when } from "../../ui/badges.js";
import { choice, filters } from "../../ui/controls.js";
import { pagedRows, pages, row } from "../../ui/lists.js";
import { page, pane } from "../../ui/page.js";
import { empty, orFailure } from "../../ui/states.js";
import { runName, trace } from "./trace.js";

const RUNS = gql`query Runs($filter: RunFilter, $after: String) {
  runs(first: 50, after: $after, filter: $filter) {
    nodes { id runKey step status verdict startedAt durationMs recorder { ...Who } }
    pageInfo { ...More }
  }
}`;
const SHOW = {
  "": ["All runs", {}],
  unreviewed: ["Not reviewed", { reviewed: false }],
  confirmed: ["Confirmed", { verdict: "CONFIRMED" }],
  corrected: ["Corrected", { verdict: "CORRECTED" }],
  rejected: ["Rejected", { verdict: "REJECTED" }],
  failed: ["Failed", { status: "FAILED" }],
};

export default async function runs({ agent, show, run }) {
  const filter = { agent, ...SHOW[show]?.[1] };
  const [listed, known] = await Promise.all([
    pages(async (after) => (await request(RUNS, { filter, after })).runs),
    agents(),
  ]);
  const chosen = run ?? listed.first.nodes[0]?.id;

  const draw = (node) =>
    row(
      { param: "run", id: node.id, chosen },
      h(
        "div.cluster",
        h("strong.grow.clip", runName(node)),
        node.status !== "SUCCEEDED" && badge(node.status),
        node.verdict && badge(node.verdict),
      ),
      h(
        "div.meta",
        nameOf(node.recorder),
        node.durationMs && ` · ${duration(node.durationMs)}`,
        h("span.push", when(node.startedAt)),
      ),
    );

  return page(
    { title: "Runs", trail: "What agents did, and what reviewers made of it" },
    pane(
      { label: "Runs", look: "queue" },
      filters(
        { run: null },
        choice(
          "Agent",
          "agent",
          [["", "All agents"], ...known.map((one) => [one.handle, nameOf(one)])],
          agent,
        ),
        choice(
          "Show",
          "show",
          Object.entries(SHOW).map(([name, [label]]) => [name, label]),
          show,
        ),
      ),
      listed.first.nodes.length
        ? pagedRows(listed, draw)
        : empty("No runs", "A run is read by its recorder and its scope's reviewers."),
    ),
    pane({ label: "Trace", key: chosen }, chosen && (await orFailure(trace(chosen)))),
  );
}
