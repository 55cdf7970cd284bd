// An item of knowledge, wherever one is mentioned.

import { gql } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { nameOf, shorten } from "../lib/format.js";
import { link } from "../lib/router.js";
import { badge, tag } from "./badges.js";

gql`fragment Item on Knowledge {
  id version kind status text key about pinned unreviewed scope { path } actor { ...Who }
}`;

export const AUDIENCES = { ALL: "Everyone", USER: "Users", AGENT: "Agents" };

export const itemLink = (item) => link("organization", { scope: item.scope.path, item: item.id });

export const audienceOf = (item) => (item.actor ? nameOf(item.actor) : AUDIENCES[item.about]);

export const itemBadges = (item) => [
  badge(item.kind),
  item.status !== "ACTIVE" && badge(item.status),
  item.pinned && badge("PINNED"),
  item.unreviewed && badge("UNREVIEWED"),
  item.about !== "ALL" &&
    tag(`About ${item.actor ? nameOf(item.actor) : audienceOf(item).toLowerCase()}`),
  item.key && h("code.key", item.key),
];

export const excerpt = (text) => h("span.excerpt", { dir: "auto" }, shorten(text, 400));

export const itemCard = (item, ...more) =>
  h(
    "div.card",
    h("div.meta", itemBadges(item), h("span.push", item.scope.path)),
    h("a.plain", { href: itemLink(item) }, excerpt(item.text)),
    more,
  );
