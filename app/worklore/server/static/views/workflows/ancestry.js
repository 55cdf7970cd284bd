// Where a version came from, and what came of it.

import { found, gql, request } from "../../lib/api.js";
import { ago, nameOf } from "../../lib/format.js";
import { link } from "../../lib/router.js";
import { graph } from "../../ui/graph.js";
import { notice, pane } from "../../ui/page.js";

export const name = "ancestry";
export const title = "Ancestry";

const FAMILY = gql`query Ancestry($version: ID!) {
  node(id: $version) {
    ... on WorkflowVersion {
      ...Relative
      ancestors(first: 250) { nodes { version { ...Relative } } pageInfo { ...More } }
      descendants(first: 250) { nodes { version { ...Relative } } pageInfo { ...More } }
    }
  }
}`;
gql`fragment Relative on WorkflowVersion {
  id number message createdAt author { ...Who } parents { id } workflow { id name }
}`;

export async function draw({ version: chosen }) {
  const own = found((await request(FAMILY, { version: chosen })).node, "version");
  const sides = [own.ancestors, own.descendants];
  const versions = [own, ...sides.flatMap(({ nodes }) => nodes.map((node) => node.version))];
  const ids = new Set(versions.map(({ id }) => id));
  const nodes = versions.map(({ id, number, message, author, createdAt, workflow }) => ({
    id,
    tone: workflow.id === own.workflow.id ? "violet" : "blue",
    heading: workflow.name,
    text: message ? `v${number}: ${message}` : `Version ${number}`,
    note: `${nameOf(author)}, ${ago(createdAt)}`,
    href: link("workflows", {
      workflow: workflow.id,
      version: id,
      tab: id === chosen ? null : name,
    }),
  }));
  const edges = versions.flatMap(({ id, parents }) =>
    parents
      .filter((parent) => ids.has(parent.id))
      .map((parent) => ({ source: parent.id, target: id })),
  );
  return pane(
    { label: title, look: "flush" },
    sides.some((side) => side.pageInfo.hasNextPage) &&
      notice("grey", "These are the nearest versions. Open a far one to go on from there."),
    graph({ label: "Ancestry graph", key: `ancestry ${chosen}`, nodes, edges, chosen }),
  );
}
