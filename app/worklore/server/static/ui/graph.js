// A graph of cards that lead somewhere, for lineage and ancestry.

import { s } from "../lib/dom.js";
import { shorten } from "../lib/format.js";
import { layOut } from "../lib/layout.js";
import { canvas, curve, textLines, wrap } from "./canvas.js";

const CARD = { width: 172, height: 86 };

/** A node is `{ id, tone, heading, text, note, href }`, and an edge `{ source, target, label }`. */
export function graph({ label, key, nodes, edges, chosen }) {
  const boxes = layOut(
    nodes.map(({ id }) => ({ id, ...CARD })),
    edges,
    { gapX: 36, gapY: 14 },
  );
  const line = ({ source, target, label: meaning }) =>
    s(
      "path.edge",
      {
        d: curve(boxes.get(source), boxes.get(target)),
        class: [source, target].includes(chosen) && "lit",
      },
      meaning && s("title", meaning),
    );
  return canvas(
    { label, key, boxes: [...boxes.values()], focus: boxes.get(chosen) },
    edges.map(line),
    nodes.map((node) => card(node, boxes.get(node.id), node.id === chosen)),
  );
}

const card = ({ id, tone, heading, text, note, href }, { x, y }, chosen) =>
  s(
    `a.node.${tone}`,
    { href, "data-key": id, "aria-current": chosen },
    s("title", `${heading}: ${shorten(text, 200)}`),
    s("rect.body", { x, y, ...CARD, rx: 8 }),
    s("circle.dot", { cx: x + 15, cy: y + 17, r: 3.5 }),
    s("text.heading", { x: x + 24, y: y + 21 }, shorten(heading, 24)),
    textLines(wrap(text, 24, 2), x + 11, y + 40),
    s("text.note", { x: x + 11, y: y + 75 }, shorten(note ?? "", 27)),
  );
