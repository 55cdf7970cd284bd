// A place to write GraphQL. A link fills it in, but only the person runs it.

import { post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { duration, parseJson, pretty } from "../../lib/format.js";
import { link } from "../../lib/router.js";
import { homePath } from "../../lib/session.js";
import { button, copyButton, field, textarea } from "../../ui/controls.js";
import { rows } from "../../ui/lists.js";
import { page, pane, section } from "../../ui/page.js";
import { empty, failure } from "../../ui/states.js";
import { code } from "../../ui/text.js";
import { examples } from "./examples.js";

export default function queryConsole({
  query = examples[0].query,
  variables = pretty({ scope: homePath() }),
}) {
  const editing = { class: "mono", spellcheck: "false" };
  const [source, values] = [
    textarea("query", query, { ...editing, rows: 20 }),
    textarea("variables", variables, editing),
  ];
  const answer = h(
    "div.section",
    empty("Run the query", "It runs with your key, so a mutation is real."),
  );

  async function run() {
    try {
      const started = performance.now();
      const response = await post(source.value, parseJson(values.value, "The variables"));
      const text = pretty(await response.json());
      const took = h(
        "h2.grow",
        { role: "status" },
        `HTTP ${response.status} in ${duration(performance.now() - started)}`,
      );
      answer.replaceChildren(h("div.cluster", took, copyButton("answer", text)), code(text));
      // A mutation may hold text that should not stay in the browser's history.
      if (!/\bmutation\b/.test(source.value)) {
        history.replaceState(
          null,
          "",
          link("console", { query: source.value, variables: values.value }),
        );
      }
    } catch (error) {
      answer.replaceChildren(failure(error));
    }
  }

  const example = (one) =>
    h(
      "a.row",
      { href: link("console", { query: one.query }), "aria-current": one.query === query },
      one.title,
    );
  return page(
    {
      title: "Console",
      trail: "GraphQL, with your key",
      actions: button("Run", run, {
        look: "primary",
        key: "Control+Enter Meta+Enter",
        hint: "Ctrl ↵",
      }),
    },
    pane({ label: "Examples", look: "rail" }, section("Examples", rows(examples.map(example)))),
    pane({ label: "Request" }, field("Query", source), field("Variables", values)),
    pane({ label: "Answer" }, answer),
  );
}
