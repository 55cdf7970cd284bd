// One agent's figures, charts and tables.

import { gql, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { count, day, duration, number, percent } from "../../lib/format.js";
import { link } from "../../lib/router.js";
import { chart } from "../../ui/chart.js";
import { excerpt } from "../../ui/knowledge.js";
import { table } from "../../ui/lists.js";
import { section } from "../../ui/page.js";
import { empty } from "../../ui/states.js";

gql`fragment Share on Rate { value low high sampleSize }`;
gql`fragment Figures on AgentEvaluation {
  runs
  confirmRate { ...Share } correctionRate { ...Share } schemaPassRate { ...Share }
  durationMs { median p95 }
}`;

const EVALUATION = gql`query Evaluation($agent: String!, $length: PeriodLength!) {
  agentEvaluation(filter: { agent: $agent }) {
    ...Figures
    periods(length: $length, first: 60) { since evaluation { ...Figures } }
    groups(by: [STEP, MODEL]) { step model evaluation { ...Figures } }
    correctedFields { field runs }
  }
}`;
const RATES = [
  { field: "confirmRate", title: "Confirmed by reviewers", tone: "green" },
  { field: "correctionRate", title: "Corrected by reviewers", tone: "amber" },
  { field: "schemaPassRate", title: "Passed the schema", tone: "blue" },
];

export async function evaluation(agent, length, learnings) {
  const { agentEvaluation: whole } = await request(EVALUATION, { agent, length });
  if (!whole.runs)
    return empty(
      "No runs to evaluate",
      "Charts appear once this agent records runs that you may read.",
    );

  const marks = learnings.map((item, index) => ({
    at: item.createdAt,
    label: index + 1,
    title: item.text,
  }));
  const overTime = (read) =>
    whole.periods.toReversed().map((period) => ({ at: period.since, ...read(period.evaluation) }));
  const latency = ({ durationMs: { median, p95 } }) => ({ value: median, low: median, high: p95 });

  return [
    h(
      "div.tiles",
      tile("Runs", number(whole.runs), `median ${duration(whole.durationMs.median)}`),
      RATES.map(({ field, title }) =>
        tile(title, percent(whole[field].value), interval(whole[field])),
      ),
    ),
    h(
      "div.pair",
      RATES.map(({ field, title, tone }) =>
        chart({
          title,
          tone,
          marks,
          note: "with its 95% interval",
          top: 1,
          format: percent,
          points: overTime((figures) => figures[field]),
        }),
      ),
      chart({
        title: "Latency",
        tone: "violet",
        marks,
        note: "median, up to the 95th percentile",
        format: duration,
        points: overTime(latency),
      }),
    ),
    learnings.length > 0 &&
      section(
        "Learnings that arrived",
        table(
          "Learnings",
          {
            Mark: (item) => learnings.indexOf(item) + 1,
            Learning: (item) =>
              h("a.plain", { href: link("lineage", { item: item.id }) }, excerpt(item.text)),
            From: (item) => item.scope.path,
            Arrived: (item) => day(item.createdAt),
          },
          learnings,
        ),
      ),
    section(
      "By step and model",
      table(
        "By step and model",
        {
          Step: (group) => group.step ?? "–",
          Model: (group) => group.model ?? "–",
          Runs: (group) => number(group.evaluation.runs),
          Confirmed: (group) => percent(group.evaluation.confirmRate.value),
          Corrected: (group) => percent(group.evaluation.correctionRate.value),
          Latency: (group) => duration(group.evaluation.durationMs.median),
        },
        whole.groups,
      ),
    ),
    whole.correctedFields.length > 0 &&
      section(
        "Most corrected",
        table(
          "Most corrected fields",
          {
            Field: ({ field }) => h("code", field),
            Runs: ({ runs }) => number(runs),
          },
          whole.correctedFields,
        ),
      ),
  ];
}

const tile = (title, figure, note) =>
  h("div.card", h("h2", title), h("span.figure", figure), h("span.muted.small", note));

const interval = ({ low, high, sampleSize }) =>
  sampleSize
    ? `${percent(low)} to ${percent(high)}, of ${count(sampleSize, "run")}`
    : "no sample yet";
