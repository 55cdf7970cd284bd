// A line over time, with a band around it and numbered marks where something happened.

import { h, s } from "../lib/dom.js";
import { day, shorten } from "../lib/format.js";

const [WIDTH, HEIGHT] = [420, 170];
const PLOT = { left: 44, right: WIDTH - 20, top: 22, bottom: HEIGHT - 22 };

/** A point is `{ at, value, low, high }`, and a mark `{ at, label, title }`. */
export function chart({ title, note, tone, points: all, marks, format, top }) {
  const points = all.filter((point) => point.value !== null);
  const heading = h("div.cluster", h("strong", title), h("span.muted.small", note));
  if (!points.length) return h("div.card", heading, h("p.muted", "No run gives this yet."));

  const start = Date.parse(points[0].at);
  const shown = marks.filter((mark) => Date.parse(mark.at) >= start);
  const end = Math.max(...[...points, ...shown].map(({ at }) => Date.parse(at)));
  const ceiling = top ?? roundUp(Math.max(...points.map((point) => point.high)));
  const x = (at) =>
    PLOT.left +
    (PLOT.right - PLOT.left) * (end > start ? (new Date(at) - start) / (end - start) : 0.5);
  const y = (value) => PLOT.bottom - (PLOT.bottom - PLOT.top) * (value / ceiling);
  const trace = (field) => points.map((point) => `${x(point.at)},${y(point[field])}`);
  const reading = (point) => `${day(point.at)}: ${format(point.value)}`;
  const dates = points.filter((_, index) => index % Math.ceil(points.length / 5) === 0);

  const label = `${title}. ${points.map(reading).join(", ")}`;
  return h(
    "div.card",
    heading,
    s(
      `svg.chart.${tone}`,
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
      [0, ceiling / 2, ceiling].map((value) => [
        s("line.grid", { x1: PLOT.left, x2: PLOT.right, y1: y(value), y2: y(value) }),
        s("text.note.end", { x: PLOT.left - 8, y: y(value) + 4 }, format(value)),
      ]),
      dates.map(({ at }) => s("text.note.middle", { x: x(at), y: HEIGHT - 4 }, day(at))),
      s("polygon.band", { points: [...trace("high"), ...trace("low").reverse()].join(" ") }),
      s("polyline.line", { points: trace("value").join(" ") }),
      points.map((point) =>
        s(
          "circle.point",
          { cx: x(point.at), cy: y(point.value), r: 3 },
          s("title", reading(point)),
        ),
      ),
      Map.groupBy(shown, (mark) => Math.round(x(mark.at) / 30))
        .values()
        .map((near) => flag(near, x(near[0].at)))
        .toArray(),
    ),
  );
}

/** Marks that would overlap share one flag. */
function flag(marks, x) {
  const label = marks.length > 1 ? `${marks[0].label}–${marks.at(-1).label}` : `${marks[0].label}`;
  const width = 10 + label.length * 6;
  return s(
    "g.mark",
    s("title", marks.map((mark) => shorten(mark.title, 200)).join("\n")),
    s("line", { x1: x, x2: x, y1: 16, y2: PLOT.bottom }),
    s("rect", { x: x - width / 2, y: 0, width, height: 16, rx: 8 }),
    s("text.middle", { x, y: 11.5 }, label),
  );
}

function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value || 1));
  return Math.ceil((value || 1) / unit) * unit;
}
