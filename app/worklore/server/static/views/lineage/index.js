// Why an item is believed, and what it touched.

import { found, gql, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { count, nameOf, shorten } from "../../lib/format.js";
import { here, link } from "../../lib/router.js";
import { when } from "../../ui/badges.js";
import { linkButton } from "../../ui/controls.js";
import { graph } from "../../ui/graph.js";
import { excerpt, itemBadges, itemLink } from "../../ui/knowledge.js";
import { pagedRows, pages } from "../../ui/lists.js";
import { drawer, page, pane, section } from "../../ui/page.js";
import { empty, orFailure } from "../../ui/states.js";
import { proposalDetails } from "../inbox/proposal.js";
import { trace } from "../runs/trace.js";
import { story } from "./story.js";

const LINEAGE = gql`query Lineage($item: ID!, $direction: LineageDirection!, $first: Int!, $after: String) {
  lineage(knowledge: $item, direction: $direction, first: $first, after: $after) {
    nodes { id kind summary at }
    edges { source target type }
    pageInfo { ...More }
  }
}`;
const IMPACT = gql`query Impact($item: ID!) {
  node(id: $item) {
    ... on Knowledge { ...Item overrides { id } impact(first: 5) { totalCount nodes { id name } } }
  }
}`;
const APPROVED = gql`query Approved($after: String) {
  inbox(first: 50, after: $after, filter: { states: [APPROVED] }) {
    nodes { createdAt decidedBy { ...Who } result { ...Item } }
    pageInfo { ...More }
  }
}`;
const EDGES_A_PAGE = 600;

export default (params) => (params.item ? lineage(params) : startingPoints());

async function lineage({ item: id, open, pages: wanted = 1 }) {
  const [{ node }, back, forward, details] = await Promise.all([
    request(IMPACT, { item: id }),
    walk(id, "BACK", Number(wanted)),
    walk(id, "FORWARD", Number(wanted)),
    open && orFailure(open.startsWith("run") ? trace(open) : proposalDetails(open)),
  ]);
  const item = found(node, "item");
  const { nodes, edges } = story([...back, ...forward]);
  const more = [back, forward].some((read) => read.at(-1).pageInfo.hasNextPage);
  const actions = [
    more && linkButton("Show more", here({ pages: Number(wanted) + 1 })),
    linkButton("Open the item", itemLink(item)),
  ];
  return page(
    { title: "Lineage", trail: item.scope.path, actions },
    pane(
      { label: "Lineage", look: "flush" },
      h(
        "div.pair.banner",
        h("div.section", h("div.meta", itemBadges(item)), h("div.lead", excerpt(item.text))),
        impact(item, forward),
      ),
      graph({ label: "Lineage graph", key: `lineage ${id}`, nodes, edges, chosen: id }),
    ),
    details && drawer("open", "Details", details),
  );
}

async function walk(item, direction, most) {
  const read = [];
  do {
    const variables = {
      item,
      direction,
      first: EDGES_A_PAGE,
      after: read.at(-1)?.pageInfo.endCursor,
    };
    read.push(found((await request(LINEAGE, variables)).lineage, "item"));
  } while (read.length < most && read.at(-1).pageInfo.hasNextPage);
  return read;
}

function impact(item, forward) {
  const { totalCount, nodes: workflows } = item.impact;
  const reached = (kind) =>
    new Set(
      forward
        .flatMap(({ nodes }) => nodes)
        .filter((node) => node.kind === kind && node.id !== item.id)
        .map(({ id }) => id),
    ).size;
  const copies = reached("KNOWLEDGE");
  const atLeast = forward.at(-1).pageInfo.hasNextPage ? "At least " : "";
  return section(
    "If it were retired",
    h(
      "ul.consequences",
      h(
        "li",
        `${count(totalCount, "workflow")} would lose it`,
        workflows.map(({ id, name }, index) => [
          index ? ", " : ": ",
          h("a", { href: link("workflows", { workflow: id }) }, shorten(name, 40)),
        ]),
      ),
      copies > 0 && h("li", `${count(copies, "promoted item")} would be flagged for reassessment`),
      item.overrides.length > 0 &&
        h("li", `${count(item.overrides.length, "overridden item")} could be served again`),
      h(
        "li",
        `${atLeast}${count(reached("RUN"), "run")} relied on it${copies ? " or on a copy" : ""}`,
      ),
    ),
  );
}

async function startingPoints() {
  const approved = await pages(async (after) => (await request(APPROVED, { after })).inbox);
  const draw = ({ result: item, decidedBy, createdAt }) =>
    item &&
    h(
      "a.row",
      { href: link("lineage", { item: item.id }) },
      excerpt(item.text),
      h(
        "div.meta",
        itemBadges(item),
        `${item.scope.path} · approved by ${nameOf(decidedBy)}`,
        h("span.push", when(createdAt)),
      ),
    );
  return page(
    { title: "Lineage", trail: "Why the organization believes what it does" },
    pane(
      { label: "Approved knowledge" },
      approved.first.nodes.length
        ? section("Pick something that was approved", pagedRows(approved, draw))
        : empty(
            "Nothing has been approved yet",
            "Any item's lineage also opens from the item, under Organization.",
          ),
    ),
  );
}
