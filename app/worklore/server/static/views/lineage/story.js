// Turns the API's lineage into a graph that reads from cause to effect:
// run, review, proposal, decision, knowledge, and on to its copies and the runs that used it.

import { ago, sentence } from "../../lib/format.js";
import { here, link } from "../../lib/router.js";
import { toneOf } from "../../ui/badges.js";

/** Most relationships point from an effect back to its cause. These do not. */
const ONWARD = new Set(["PRODUCED", "APPLIES_TO"]);

/**
 * A kind that is not here gets no card: people are named on cards, and a proposal shows its
 * evaluation.
 */
const CARDS = {
  KNOWLEDGE: ({ id, summary }) => ({
    tone: "violet",
    heading: "Knowledge",
    text: summary,
    href: link("lineage", { item: id }),
  }),
  VERSION: ({ summary }, near) => ({
    tone: "violet",
    heading: "Version",
    text: `Version ${summary}`,
    href: link("lineage", { item: near("VERSION_OF")?.id }),
  }),
  WORKFLOW: ({ id, summary }) => ({
    tone: "blue",
    heading: "Workflow",
    text: summary,
    href: link("workflows", { workflow: id }),
  }),
  RUN: ({ id, summary }) => ({
    tone: "grey",
    heading: "Run",
    text: summary ?? "A run",
    href: here({ open: id }),
  }),
  REVIEW: ({ summary }, near) => ({
    tone: toneOf(summary),
    heading: "Review",
    text: sentence(summary),
    href: here({ open: near("OF")?.id }),
  }),
  PROPOSAL: ({ id, summary }, near) => ({
    tone: "blue",
    heading: "Proposal",
    text: by(`${sentence(summary)} proposed`, near("PROPOSED_BY")),
    href: here({ open: id }),
  }),
  DECISION: ({ summary }, near) => ({
    tone: toneOf(summary),
    heading: "Decision",
    text: by(sentence(summary), near("DECIDED_BY")),
    href: here({ open: near("DECIDES")?.id }),
  }),
};

const by = (what, actor) => (actor ? `${what} by ${actor.summary}` : what);

export function story(pages) {
  const known = new Map(pages.flatMap((page) => page.nodes).map((node) => [node.id, node]));
  const relations = pages.flatMap((page) => page.edges);
  const leaving = Map.groupBy(relations, (edge) => edge.source);
  const targetOf = (id, type) =>
    known.get(leaving.get(id)?.find((edge) => edge.type === type)?.target);
  const decisionOn = new Map(
    relations.filter(({ type }) => type === "DECIDES").map((edge) => [edge.target, edge.source]),
  );
  const cited = new Set(relations.map((edge) => edge.target));
  const idle = (id) => known.get(id).kind === "VERSION" && !cited.has(id);
  const drawn = (id) => known.get(id).kind in CARDS && !idle(id);

  const nodes = [...known.values()]
    .filter(({ id }) => drawn(id))
    .map((node) => ({
      id: node.id,
      note: ago(node.at),
      ...CARDS[node.kind](node, (type) => targetOf(node.id, type)),
    }));

  // Where the promotion itself is drawn, the shortcut from source to copy would only cross it.
  const promoted = new Set(
    relations
      .filter(({ source, type }) => type === "PRODUCED" && targetOf(source, "PROMOTES"))
      .map(({ target }) => target),
  );
  const edges = relations
    .filter(
      ({ source, target, type }) =>
        drawn(source) && drawn(target) && !(type === "PROMOTED_FROM" && promoted.has(source)),
    )
    .map(({ source, target, type }) => {
      if (!ONWARD.has(type)) return { source: target, target: source };
      return { source: (type === "PRODUCED" && decisionOn.get(source)) || source, target };
    });
  return { nodes, edges };
}
