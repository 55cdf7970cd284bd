// Lists and tables, and reading them a page at a time.

import { h } from "../lib/dom.js";
import { here } from "../lib/router.js";
import { button } from "./controls.js";

/** A row that selects itself, by putting its id in the URL's parameter `param`. */
export const row = ({ param, id, chosen }, ...content) =>
  h(
    "a.row",
    { href: here({ [param]: id }), "data-key": id, "aria-current": id === chosen },
    content,
  );

export const rows = (...content) => h("div.rows", { "data-walk": true }, content);

/** `columns` maps each heading to a function from a node to its cell. */
export function table(label, columns, nodes) {
  const head = h(
    "tr",
    Object.keys(columns).map((heading) => h("th", { scope: "col" }, heading)),
  );
  return h(
    "div.table",
    { role: "group", "aria-label": label, tabindex: 0 },
    h("table", h("thead", head), h("tbody", nodes.map(tableRow(columns)))),
  );
}

const tableRow = (columns) => (node) =>
  h(
    "tr",
    Object.values(columns).map((cell) => h("td", cell(node))),
  );

/** `first` is a page of a connection, and `after` fetches the page after a cursor. */
export function pagedRows({ first, after }, draw) {
  const list = rows(first.nodes.map(draw));
  return [list, more(first, after, (nodes) => list.append(...nodes.map(draw).filter(Boolean)))];
}

export function pagedTable({ first, after }, label, columns) {
  const element = table(label, columns, first.nodes);
  const body = element.querySelector("tbody");
  return [element, more(first, after, (nodes) => body.append(...nodes.map(tableRow(columns))))];
}

/** Read the first page, and keep the way to the rest. */
export const pages = async (after) => ({ first: await after(null), after });

function more({ pageInfo }, after, add) {
  const control = button(
    "Show more",
    async () => {
      const next = await after(pageInfo.endCursor);
      add(next.nodes);
      pageInfo = next.pageInfo;
      if (!pageInfo.hasNextPage) control.remove();
    },
    { look: "more" },
  );
  return pageInfo.hasNextPage && control;
}
