// One composed view, taken apart.

import { gql } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { count, number, sentence, shorten } from "../../lib/format.js";
import { link } from "../../lib/router.js";
import { badge, tag } from "../../ui/badges.js";
import { copyButton } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { itemCard, itemLink } from "../../ui/knowledge.js";
import { notice, section } from "../../ui/page.js";
import { empty } from "../../ui/states.js";
import { code } from "../../ui/text.js";
import { score } from "./score.js";

gql`fragment Explained on ComposedView {
  prompt tokens
  path { path name level }
  guidelineExplanations { knowledge { ...Item } victories { ...Won } }
  items { knowledge { ...Item } ...Score victories { ...Won } }
  conflicts { suspected prevailing { id } other { id text } }
  omitted { reason count }
  nearMisses { reason knowledge { ...Item } }
}`;
gql`fragment Won on Victory { rule overlap loser { id text scope { path } } }`;

const RULES = {
  AUTHORITY: "it has more authority",
  BINDING: "it is bound more closely",
  DISTANCE: "it is nearer",
  AUDIENCE: "its audience is narrower",
  ATTACHMENT: "it is attached more closely",
  KIND: "its kind comes first",
  AGE: "it is newer",
};
const OVERLAPS = { KEY: "Same key", OVERRIDES: "Named as overridden", ORIGIN: "Same origin" };
const REASONS = {
  BUDGET: "Over the budget",
  LIMIT: "Past the limit",
  FILTER: "Filtered out",
  PINNED_SHARE: "Past the pinned share",
};

const served = (view) =>
  [...view.guidelineExplanations, ...view.items].map((entry) => entry.knowledge);

const versionOf = (item) => `${item.id} ${item.version}`;

export const servedVersions = (view) => new Set(served(view).map(versionOf));

/** `elsewhere` holds the versions that the other side was served, when two are compared. */
export function explanation(view, { budget, alone, elsewhere }) {
  const best = Math.max(...view.items.map((item) => item.score - item.scoreParts.pinned));

  function card(entry) {
    const { knowledge, victories, scoreParts } = entry;
    const element = itemCard(
      knowledge,
      victories.map(victory),
      view.conflicts.filter(({ prevailing }) => prevailing.id === knowledge.id).map(conflict),
      scoreParts && score(entry, best, entry === view.items[0]),
    );
    if (elsewhere && !elsewhere.has(versionOf(knowledge))) {
      element.classList.add("distinct");
      element.querySelector(".push").before(tag("Only here"));
    }
    return element;
  }

  const reasons = h(
    "div.stack.roomy",
    path(view),
    view.guidelineExplanations.length > 0 &&
      section("Guidelines, always served", view.guidelineExplanations.map(card)),
    section(
      `${count(view.items.length, "item")}, best first`,
      view.items.length
        ? view.items.map(card)
        : empty("No item is served", "Nothing on this path fits the request."),
    ),
    leftOut(view),
  );
  return h(
    "div",
    { class: alone ? "columns roomy weighted" : "stack roomy" },
    reasons,
    prompt(view, budget),
  );
}

function path(view) {
  const bySource = Map.groupBy(served(view), (item) => item.scope.path);
  return h(
    "ol.path",
    { "aria-label": "The path, with the items served from each scope" },
    view.path
      .toReversed()
      .map((scope) =>
        h(
          "li",
          h(
            "a",
            { href: link("organization", { scope: scope.path }) },
            icon(scope.level),
            scope.name,
            h("span.muted", bySource.get(scope.path)?.length ?? 0),
          ),
        ),
      ),
  );
}

const victory = ({ loser, rule, overlap }) =>
  notice(
    "amber",
    h("div.small", `Overrides ${loser.scope.path}. ${OVERLAPS[overlap]}, and ${RULES[rule]}.`),
    h("a.plain", { href: itemLink(loser) }, h("s", shorten(loser.text, 300))),
  );

const conflict = ({ other, suspected }) =>
  notice(
    "grey",
    h("div.small", suspected ? "May conflict with this, and prevails:" : "Prevails over:"),
    shorten(other.text, 300),
  );

function leftOut({ omitted, nearMisses }) {
  const shown = ({ reason }) => reason !== "OVERRIDDEN"; // those stand under their winners
  const why = (reason) => REASONS[reason] ?? sentence(reason);
  return (
    omitted.some(shown) &&
    section(
      "Left out",
      h(
        "div.meta",
        omitted
          .filter(shown)
          .map(({ reason, count: total }) => badge(reason, `${why(reason)}: ${number(total)}`)),
      ),
      nearMisses
        .filter(shown)
        .map(({ knowledge, reason }) => itemCard(knowledge, h("div.meta", why(reason)))),
    )
  );
}

const prompt = ({ prompt: text, tokens }, budget) =>
  h(
    "div.section.prompt",
    h(
      "div.cluster",
      h("h2.grow", "The exact prompt"),
      h("span.meter", { style: { "--share": tokens / (budget || 1) } }),
      h("span.muted.small", `${number(tokens)} of ${number(budget)} tokens`),
      copyButton("prompt", text),
    ),
    text ? code(text) : empty("The prompt is empty"),
  );
