// A score as a bar of its parts, which opens to their exact values.

import { gql } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { sentence } from "../../lib/format.js";

gql`fragment Score on ViewItem {
  score
  scoreParts {
    semantic keyword thread speaker date reranker borrowed confidence recency nearness pinned
  }
}`;

const TONES = {
  semantic: "violet",
  reranker: "violet",
  keyword: "blue",
  date: "blue",
  thread: "green",
  speaker: "green",
  borrowed: "amber",
};

/** Bars are drawn to the scale of `best`. Pinning would dwarf the rest, so it has no segment. */
export function score({ score: total, scoreParts }, best, open) {
  const parts = Object.entries(scoreParts).filter(([, value]) => value !== 0);
  const tone = (name) => TONES[name] ?? "grey";
  const segments = parts
    .filter(([name, value]) => value > 0 && name !== "pinned")
    .map(([name, value]) =>
      h(`span.${tone(name)}`, { title: sentence(name), style: { "--share": value / best } }),
    );
  return h(
    "details.score",
    { open },
    h("summary", h("span.segments", segments), `Score ${total.toFixed(3)}`),
    h(
      "div.meta",
      parts.map(([name, value]) =>
        h(`span.legend.${tone(name)}`, `${sentence(name)} ${value.toFixed(3)}`),
      ),
    ),
  );
}
