// A version's diagram, and the chosen step with its knowledge.

import { found, gql, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { nameOf, sentence } from "../../lib/format.js";
import { link } from "../../lib/router.js";
import { badge, when } from "../../ui/badges.js";
import { itemCard } from "../../ui/knowledge.js";
import { drawer, facts, pane, section } from "../../ui/page.js";
import { orFailure } from "../../ui/states.js";
import { code, prose } from "../../ui/text.js";
import { diagram } from "./diagram.js";

export const name = "diagram";
export const title = "Diagram";

const VERSION = gql`query Diagram($version: ID!) {
  node(id: $version) {
    ... on WorkflowVersion { definition steps { key knowledge(first: 1) { totalCount } } }
  }
}`;
const STEP = gql`query Step($version: ID!, $step: String!) {
  node(id: $version) {
    ... on WorkflowVersion {
      step(key: $step) {
        key name kind type settings
        called { id name }
        contract { task model inputSchema outputSchema }
        lastChange { action version { number createdAt author { ...Who } } }
        knowledge(first: 100) { nodes { ...Item } }
      }
    }
  }
}`;

export async function draw(params) {
  const { version, step } = params;
  const [{ node }, details] = await Promise.all([
    request(VERSION, { version }),
    step && orFailure(stepDetails(version, step)),
  ]);
  const { definition, steps } = found(node, "version");
  const tallies = new Map(steps.map(({ key, knowledge }) => [key, knowledge.totalCount]));
  return [
    pane({ label: "Steps", look: "flush" }, diagram(definition, params, { tallies })),
    details && drawer("step", "Step", details),
  ];
}

async function stepDetails(version, key) {
  const step = found((await request(STEP, { version, step: key })).node?.step, "step");
  const {
    contract,
    called,
    lastChange: { action, version: changed },
    knowledge: { nodes: items },
  } = step;
  return [
    h("div.cluster", h("strong.lead", step.name ?? step.key), badge(step.kind)),
    contract?.task && prose(contract.task),
    facts({
      Key: h("code", step.key),
      Type: step.type,
      Model: contract?.model,
      Calls: called && h("a", { href: link("workflows", { workflow: called.id }) }, called.name),
      [sentence(action)]: [
        `In version ${changed.number} by ${nameOf(changed.author)}, `,
        when(changed.createdAt),
      ],
    }),
    section(
      "Its knowledge",
      items.length
        ? items.map((item) => itemCard(item))
        : h("p.muted", "Nothing is attached to this step."),
    ),
    Object.keys(step.settings).length > 0 && section("Settings", code(step.settings)),
    contract?.inputSchema && section("Input schema", code(contract.inputSchema)),
    contract?.outputSchema && section("Output schema", code(contract.outputSchema)),
  ];
}
