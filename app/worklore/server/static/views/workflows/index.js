// Workflows: the list, and for one version its diagram, its changes and its ancestry.

import { found, gql, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { link } from "../../lib/router.js";
import { badge, when } from "../../ui/badges.js";
import { choice, filters, scopeOptions } from "../../ui/controls.js";
import { pagedTable, pages } from "../../ui/lists.js";
import { chosenTab, page, pane, tabBar } from "../../ui/page.js";
import { empty } from "../../ui/states.js";
import * as ancestry from "./ancestry.js";
import * as changes from "./changes.js";
import * as steps from "./steps.js";

const TABS = [steps, changes, ancestry];

const WORKFLOWS = gql`query Workflows($under: String, $after: String) {
  workflows(first: 50, after: $after, under: $under) {
    nodes {
      id name scope { path } upstream { name } divergence { ahead behind }
      head { number createdAt }
    }
    pageInfo { ...More }
  }
}`;
const WORKFLOW = gql`query Workflow($id: ID!) {
  workflow(id: $id) {
    id name scope { path } head { id }
    versions(first: 200) { nodes { id number } }
  }
}`;

export default (params) => (params.workflow ? one(params) : all(params));

async function one(params) {
  const workflow = found((await request(WORKFLOW, { id: params.workflow })).workflow, "workflow");
  const version = params.version ?? workflow.head.id;
  const tab = chosenTab(TABS, params);
  const versions = workflow.versions.nodes.map(({ id, number }) => [id, `Version ${number}`]);
  return page(
    {
      title: workflow.name,
      trail: workflow.scope.path,
      tabs: tabBar(TABS, tab, { workflow: workflow.id, version: params.version }),
      actions: filters({ from: null, step: null }, choice("Version", "version", versions, version)),
    },
    await tab.draw({ ...params, version }),
  );
}

async function all({ under }) {
  const [listed, scopes] = await Promise.all([
    pages(async (after) => (await request(WORKFLOWS, { under, after })).workflows),
    scopeOptions(),
  ]);
  const columns = {
    Name: ({ id, name }) =>
      h("a", { href: link("workflows", { workflow: id }) }, h("strong", name)),
    Workspace: ({ scope }) => scope.path,
    "Forked from": ({ upstream, divergence }) =>
      upstream &&
      h(
        "div.cluster",
        upstream.name,
        divergence?.ahead > 0 && badge("OPEN", `${divergence.ahead} ahead`),
        divergence?.behind > 0 && badge("STALE", `${divergence.behind} behind`),
      ),
    Version: ({ head }) => head.number,
    Changed: ({ head }) => when(head.createdAt),
  };
  return page(
    { title: "Workflows", actions: filters({}, choice("Scope", "under", scopes, under)) },
    pane(
      { label: "All workflows" },
      listed.first.nodes.length
        ? pagedTable(listed, "Workflows", columns)
        : empty(
            "No workflows here",
            "Import a BPMN or n8n file through the API, and it is drawn here.",
          ),
    ),
  );
}
