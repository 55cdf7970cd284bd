// Small labels. One table gives each of the API's enum values its colour everywhere.

import { h } from "../lib/dom.js";
import { ago, moment, sentence } from "../lib/format.js";

const TONES = {
  green: "PRODUCTION LEARNING CONFIRMED APPROVED SUCCEEDED PASSED ADDED",
  amber: "TEST DEVELOPMENT GUIDELINE CORRECTED PENDING STALE CHANGED CHANGE UNREVIEWED",
  red: "REJECTED FAILED DENIED REMOVED REVOKED",
  blue: "MEMORY OPEN REVIEWER",
  violet: "SKILL PROMOTION ADMIN PINNED",
};
const TONE_OF = new Map(
  Object.entries(TONES).flatMap(([tone, values]) =>
    values.split(" ").map((value) => [value, tone]),
  ),
);

export const toneOf = (value) => TONE_OF.get(value) ?? "grey";

export const badge = (value, label = sentence(value)) => h(`span.badge.${toneOf(value)}`, label);

export const tag = (text) => h("span.tag", text);

export const when = (time) => h("time", { datetime: time, title: moment(time) }, ago(time));
