// One run: what went in, what it was told, what it did, and what reviewers said.

import { found, gql, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { duration, moment, nameOf, number, sentence } from "../../lib/format.js";
import { link } from "../../lib/router.js";
import { holds } from "../../lib/session.js";
import { badge } from "../../ui/badges.js";
import { button } from "../../ui/controls.js";
import { itemCard } from "../../ui/knowledge.js";
import { facts, notice, section } from "../../ui/page.js";
import { code } from "../../ui/text.js";
import { proposeLearning, reviewCard, reviewRun } from "./reviews.js";

const RUN = gql`query Trace($id: ID!) {
  node(id: $id) {
    ... on Run {
      id runKey step status verdict failure capture startedAt durationMs
      model inputTokens outputTokens input output
      scope { path } recorder { ...Who }
      workflowVersion { id number workflow { id name } }
      used { number text knowledge { ...Item } }
      tools { name status durationMs arguments result }
      checks { kind name result detail }
      reviews(first: 100) { nodes { ...Reviewed } }
    }
  }
}`;

export const runName = (run) => run.runKey ?? run.step ?? "Run";

export async function trace(id) {
  const run = found((await request(RUN, { id })).node, "run");
  const reviews = run.reviews.nodes.filter((review) => !review.superseded);
  const listed = (title, entries, draw) => entries.length > 0 && section(title, entries.map(draw));
  return [
    h(
      "div.cluster",
      h("strong.lead", runName(run)),
      badge(run.status),
      run.verdict && badge(run.verdict),
    ),
    h(
      "div.cluster",
      holds("REVIEWER", run.scope.path) &&
        button("Review", () => reviewRun(run), { look: "primary", key: "r" }),
      reviews.length > 0 &&
        holds("WRITER", run.scope.path) &&
        button("Propose a learning", () => proposeLearning(run, reviews), { key: "p" }),
    ),
    run.failure && notice("red", run.failure),
    particulars(run),
    run.capture !== "FULL" && notice("grey", "Policy keeps no input or output for this run."),
    h(
      "div.pair",
      run.input !== null && section("Input", code(run.input)),
      run.output !== null && section("Output", code(run.output)),
    ),
    listed("Reviews", reviews, (review) => reviewCard(review, run)),
    listed("Tool calls", run.tools, (call) => toolCall(call, run)),
    listed("Checks", run.checks, check),
    listed("What it was told", run.used, told),
  ];
}

function particulars({ workflowVersion: version, ...run }) {
  const place =
    version &&
    link("workflows", { workflow: version.workflow.id, version: version.id, step: run.step });
  return facts({
    "Run by": `${nameOf(run.recorder)} in ${run.scope.path}`,
    Started: moment(run.startedAt),
    Workflow:
      version && h("a", { href: place }, `${version.workflow.name}, version ${version.number}`),
    Step: run.step,
    Model: run.model,
    Took: run.durationMs && duration(run.durationMs),
    Tokens:
      run.inputTokens && `${number(run.inputTokens)} in, ${number(run.outputTokens ?? 0)} out`,
  });
}

const toolCall = (call, run) =>
  h(
    "details.card",
    h(
      "summary.cluster",
      badge(call.status),
      h("code.grow", call.name),
      call.durationMs &&
        run.durationMs &&
        h("span.meter", { style: { "--share": call.durationMs / run.durationMs } }),
      h("span.muted.small", duration(call.durationMs)),
    ),
    h("div.pair", section("Arguments", code(call.arguments)), section("Result", code(call.result))),
  );

const check = ({ kind, name, result, detail }) =>
  h("div.cluster", badge(result), name ?? sentence(kind), h("span.muted", detail));

const told = ({ number: version, text, knowledge }) =>
  itemCard(
    { ...knowledge, text },
    version !== knowledge.version &&
      h("div.meta", `This was version ${version}. It has been revised since.`),
  );
