// Two versions on one diagram: what was added, changed and removed.

import { found, gql, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { badge } from "../../ui/badges.js";
import { field, filters, select } from "../../ui/controls.js";
import { pane, section } from "../../ui/page.js";
import { empty } from "../../ui/states.js";
import { codeDiff } from "../../ui/text.js";
import { diagram } from "./diagram.js";

export const name = "changes";
export const title = "Changes";

const EARLIER = gql`query Earlier($version: ID!) {
  node(id: $version) {
    ... on WorkflowVersion {
      ancestors(first: 200) { nodes { version { ...Named } } }
      workflow { head { ...Named } upstream { head { ...Named } } }
    }
  }
}`;
const DIFF = gql`query Diff($version: ID!, $from: ID!) {
  before: node(id: $from) { ... on WorkflowVersion { definition } }
  node(id: $version) {
    ... on WorkflowVersion {
      definition
      diff(from: $from) {
        isEmpty
        fields { ...Changed }
        steps {
          added { key name } removed { key name } changed { after { key name } fields { ...Changed } }
        }
        edges {
          added { ...Ends } removed { ...Ends } changed { after { ...Ends } fields { ...Changed } }
        }
        elements {
          added { key name } removed { key name } changed { after { key name } fields { ...Changed } }
        }
      }
    }
  }
}`;
gql`fragment Named on WorkflowVersion { id number workflow { name } }`;
gql`fragment Ends on StepEdge { key source target }`;
gql`fragment Changed on FieldChange { field before after }`;

export async function draw(params) {
  const { version } = params;
  const { ancestors, workflow } = found((await request(EARLIER, { version })).node, "version");
  const others = new Map(
    [...ancestors.nodes.map((ancestor) => ancestor.version), workflow.head, workflow.upstream?.head]
      .filter((other) => other && other.id !== version)
      .map(({ id, number, workflow: { name: of } }) => [id, `${of}, version ${number}`]),
  );
  const from = params.from ?? [...others.keys()][0];
  if (!from)
    return pane(
      { label: title },
      empty("Nothing to compare with", "This is the workflow's only version."),
    );

  const {
    before,
    node: { definition, diff },
  } = await request(DIFF, { version, from });
  const [steps, edges, elements] = [diff.steps, diff.edges, diff.elements].map(flatten);
  const marks = new Map([...steps, ...edges].map(({ key, mark }) => [key, mark]));
  const listed = (heading, changes) =>
    changes.length > 0 &&
    section(
      heading,
      changes.map((change) => card(change, params.step)),
    );
  return [
    pane(
      { label: "Both versions", look: "flush" },
      diagram(withRemoved(definition, before.definition, marks), params, { marks }),
    ),
    pane(
      { label: title, look: "queue" },
      filters({}, field("Compared with", select("from", [...others], from))),
      diff.isEmpty && empty("No difference", "Moving a box is not a change."),
      listed("Steps", steps),
      listed("Connections", edges),
      listed("Lanes and notes", elements),
      diff.fields.length > 0 && section("The workflow", diff.fields.map(fieldChange)),
    ),
  ];
}

const flatten = ({ added, changed, removed }) => [
  ...added.map((part) => ({ ...part, mark: "ADDED" })),
  ...changed.map(({ after, fields }) => ({ ...after, fields, mark: "CHANGED" })),
  ...removed.map((part) => ({ ...part, mark: "REMOVED" })),
];

/** The newer definition, with what it removed still in its old place. */
function withRemoved(newer, older, marks) {
  const both = (group) => [
    ...(newer[group] ?? []),
    ...(older[group] ?? []).filter(({ key }) => marks.get(key) === "REMOVED"),
  ];
  const gone = (drawn = {}) =>
    Object.fromEntries(Object.entries(drawn).filter(([key]) => marks.get(key) === "REMOVED"));
  const placed = (group) => ({ ...gone(older.layout?.[group]), ...newer.layout?.[group] });
  return {
    ...newer,
    steps: both("steps"),
    edges: both("edges"),
    layout: { shapes: placed("shapes"), routes: placed("routes") },
  };
}

const card = ({ key, name: label, source, target, mark, fields = [] }, chosen) =>
  h(
    "div.card",
    { class: key === chosen && "distinct" },
    h("div.cluster", badge(mark), source ? `${source} → ${target}` : (label ?? key)),
    fields.map(fieldChange),
  );

const fieldChange = (change) => [
  h("code.muted", change.field),
  codeDiff(change.before, change.after),
];
