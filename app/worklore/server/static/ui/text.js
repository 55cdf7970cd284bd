// Stored text and data.

import { diffWords } from "../lib/diff.js";
import { h } from "../lib/dom.js";
import { pretty } from "../lib/format.js";

const MARKS = { same: "span", removed: "del", added: "ins" };

export const prose = (text) => h("p.prose", { dir: "auto" }, text);

export const code = (value) => h("pre.code", pretty(value));

const marked = (before, after) =>
  diffWords(before, after).map(({ change, text }) => h(MARKS[change], text));

export const textDiff = (before, after) => h("p.prose", { dir: "auto" }, marked(before, after));

export const codeDiff = (before, after) =>
  h("pre.code", marked(pretty(before ?? ""), pretty(after ?? "")));
