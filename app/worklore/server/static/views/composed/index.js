// What an agent is told, and why. Two standpoints can lie side by side.

import { gql, request } from "../../lib/api.js";
import { agents } from "../../lib/directory.js";
import { h } from "../../lib/dom.js";
import { nameOf } from "../../lib/format.js";
import { here } from "../../lib/router.js";
import { holds, homePath } from "../../lib/session.js";
import {
  field,
  filters,
  input,
  linkButton,
  scopeOptions,
  searchBox,
  select,
} from "../../ui/controls.js";
import { page, pane } from "../../ui/page.js";
import { failure } from "../../ui/states.js";
import { explanation, servedVersions } from "./explanation.js";

const RECALL = gql`query Recall($input: RecallInput!) { recall(input: $input) { ...Explained } }`;
const DEFAULT_BUDGET = 2000;

export default async function composed(params) {
  // The second standpoint's parameters are the first's, with a 2 after their names.
  const comparing = Boolean(params.scope2);
  const sides = (comparing ? ["", "2"] : [""]).map((suffix) => ({
    suffix,
    scope: params[`scope${suffix}`] ?? homePath(),
    agent: params[`agent${suffix}`],
    asOf: params[`asOf${suffix}`],
  }));
  const budget = Number(params.budget ?? DEFAULT_BUDGET);
  const recall = ({ scope, agent, asOf }) =>
    request(RECALL, {
      input: { scope, agent, asOf: asOf && `${asOf}Z`, budget, query: params.q },
    }).then(
      ({ recall: view }) => ({ view }),
      (error) => ({ error }),
    );
  const [scopes, previewable, ...answers] = await Promise.all([
    scopeOptions(),
    holds("REVIEWER") || holds("AUDITOR") ? agents() : [],
    ...sides.map(recall),
  ]);

  function column(side, index) {
    const { view, error } = answers[index];
    const other = answers[1 - index]?.view;
    return h(
      "div.stack.roomy",
      comparing && filters({}, standpoint(side, scopes, previewable)),
      error
        ? failure(error)
        : explanation(view, {
            budget,
            alone: !comparing,
            elsewhere: other && servedVersions(other),
          }),
    );
  }

  const actions = comparing
    ? linkButton("Stop comparing", here({ scope2: null, agent2: null, asOf2: null }))
    : linkButton("Compare", here({ scope2: sides[0].scope }));
  return page(
    { title: "Composed view", trail: "What an agent is told, and why", actions },
    pane(
      { label: "Composed view" },
      filters(
        {},
        field("Query", searchBox("q", params.q, "Query", "Ask what an agent would ask")),
        !comparing && standpoint(sides[0], scopes, previewable),
        field("Token budget", input("budget", budget, { type: "number", min: 0 })),
      ),
      h("div.columns.roomy", sides.map(column)),
    ),
  );
}

function standpoint({ suffix, scope, agent, asOf }, scopes, previewable) {
  const viewers = [["", "Me"], ...previewable.map((actor) => [actor.handle, nameOf(actor)])];
  return [
    field(suffix ? "Other scope" : "Scope", select(`scope${suffix}`, scopes, scope)),
    field("Seen by", select(`agent${suffix}`, viewers, agent)),
    // In UTC, so that a link means one moment to everybody.
    field("As of (UTC)", input(`asOf${suffix}`, asOf, { type: "datetime-local", step: 1 })),
  ];
}
