// A drawing that can be zoomed, and panned by scrolling or dragging.

import { h, s } from "../lib/dom.js";
import { shorten } from "../lib/format.js";
import { iconButton } from "./controls.js";

const MARGIN = 44;
const SMALLEST_READABLE = 0.6;
const zooms = new Map();

/** `boxes` are all that must be in view. A drawing too large to read whole opens on `focus`. */
export function canvas({ label, key, boxes, focus }, ...content) {
  const bounds = boundsOf(boxes);
  const viewBox = [bounds.x, bounds.y, bounds.width, bounds.height].join(" ");
  const drawing = s("svg", { viewBox }, arrowhead(), content);
  const described = { role: "group", "aria-label": label, tabindex: 0, "data-scroll": key };
  const port = h("div.port", { ...described, onpointermove: drag }, drawing);
  const fitting = () =>
    Math.min(port.clientWidth / bounds.width, port.clientHeight / bounds.height, 1.1);
  let scale;

  function resize(to) {
    scale = to;
    drawing.setAttribute("width", Math.floor(bounds.width * scale));
    drawing.setAttribute("height", Math.floor(bounds.height * scale));
  }

  function centre(x, y) {
    port.scrollTo(x * scale - port.clientWidth / 2, y * scale - port.clientHeight / 2);
  }

  function zoom(to) {
    const x = (port.scrollLeft + port.clientWidth / 2) / scale;
    const y = (port.scrollTop + port.clientHeight / 2) / scale;
    resize(Math.min(Math.max(to, fitting() / 2), 3));
    zooms.set(key, scale);
    centre(x, y);
  }

  function drag(event) {
    if (event.buttons === 1 && event.pointerType === "mouse")
      port.scrollBy(-event.movementX, -event.movementY);
  }

  // Its size is known only once it is on the page.
  const placed = new ResizeObserver(() => {
    placed.disconnect();
    resize(zooms.get(key) ?? Math.max(fitting(), SMALLEST_READABLE));
    if (focus) centre(focus.x + focus.width / 2 - bounds.x, focus.y + focus.height / 2 - bounds.y);
  });
  placed.observe(port);

  return h(
    "div.canvas",
    port,
    h(
      "div.zoom",
      iconButton("minus", "Zoom out", () => zoom(scale / 1.25), "-"),
      iconButton("plus", "Zoom in", () => zoom(scale * 1.25), "="),
      iconButton("fit", "Fit to the window", () => zoom(fitting()), "0"),
    ),
  );
}

export function boundsOf(boxes, margin = MARGIN) {
  const least = (edge) => boxes.reduce((found, box) => Math.min(found, edge(box)), Infinity);
  const x = least((box) => box.x) - margin;
  const y = least((box) => box.y) - margin;
  const right = -least((box) => -box.x - box.width) + margin;
  const bottom = -least((box) => -box.y - box.height) + margin;
  return { x, y, width: right - x, height: bottom - y };
}

function arrowhead() {
  const size = { viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 8, markerHeight: 8 };
  const marker = { id: "arrow", orient: "auto", markerUnits: "userSpaceOnUse", ...size };
  return s("defs", s("marker", marker, s("path", { d: "M0 .5 8 4 0 7.5z" })));
}

/** A path from one box's right side to another's left. One that leads back passes beneath. */
export function curve(from, to) {
  const [x1, y1] = [from.x + from.width, from.y + from.height / 2];
  const [x2, y2] = [to.x, to.y + to.height / 2];
  if (x2 >= x1) return `M${x1} ${y1}C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`;
  const [a, b] = [from, to].map((box) => ({ x: box.x + box.width / 2, y: box.y + box.height }));
  const dip = Math.max(a.y, b.y) + 40;
  return `M${a.x + 8} ${a.y}C${a.x + 8} ${dip} ${b.x - 8} ${dip} ${b.x - 8} ${b.y}`;
}

/** SVG does not wrap text, so break it into at most `most` lines of `length` characters. */
export function wrap(text, length, most) {
  const pieces = text.slice(0, 1000).replace(/\s+/g, " ").trim();
  const lines = pieces.match(new RegExp(`\\S.{0,${length - 1}}(?= |$)|\\S{${length}}`, "gu")) ?? [];
  if (lines.length <= most) return lines;
  return [...lines.slice(0, most - 1), shorten(lines.slice(most - 1).join(" "), length)];
}

export const textLines = (lines, x, y, look) =>
  lines.map((line, index) => s("text", { x, y: y + index * 15, class: look }, line));
