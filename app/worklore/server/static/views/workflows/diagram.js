// Draws a workflow's definition.

import { s } from "../../lib/dom.js";
import { sentence, shorten } from "../../lib/format.js";
import { here } from "../../lib/router.js";
import { toneOf } from "../../ui/badges.js";
import { canvas, textLines, wrap } from "../../ui/canvas.js";
import { choice, filters } from "../../ui/controls.js";
import { empty } from "../../ui/states.js";
import { arrange, paging, route } from "./geometry.js";

const TONES = { AGENT: "violet", MODEL: "violet", HUMAN: "green", CODE: "blue", TOOL: "blue" };

/**
 * `marks` maps a key to ADDED, CHANGED or REMOVED, and `tallies` a step's key to its count of
 * items.
 */
export function diagram(definition, { version, step: chosen, sheet = "" }, { marks, tallies }) {
  const { steps, elements, boxes } = arrange(definition, sheet);
  if (!boxes.size) return empty("This version has no steps");
  const holders = new Set(steps.map((step) => step.container));
  const area = ({ key }) => boxes.get(key).width * boxes.get(key).height;

  function line(edge) {
    const { shapes, routes } = definition.layout ?? {};
    const points = shapes?.[edge.source] && shapes[edge.target] && routes?.[edge.key]?.points;
    const {
      d,
      spot: [x, y],
    } = route(points, boxes.get(edge.source), boxes.get(edge.target));
    const mark = marks?.get(edge.key);
    const label = edge.label ?? edge.condition;
    return [
      s("path.edge", {
        d,
        class: mark ? toneOf(mark) : (edge.kind ?? "SEQUENCE") !== "SEQUENCE" && "aside",
      }),
      label && s("text.note.middle.edge-label", { x, y: y - 6 }, shorten(label, 24)),
    ];
  }

  function node(step) {
    const [box, mark, tally] = [boxes.get(step.key), marks?.get(step.key), tallies?.get(step.key)];
    const looks = [
      mark ? `marked ${mark.toLowerCase()} ${toneOf(mark)}` : (TONES[step.kind] ?? "grey"),
      holders.has(step.key) && "holder",
    ];
    const label = [step.name ?? step.key, sentence(step.kind), mark && sentence(mark)]
      .filter(Boolean)
      .join(", ");
    return s(
      "a.node.outlined",
      {
        href: here({ step: step.key }),
        class: looks.filter(Boolean).join(" "),
        "data-key": step.key,
        "aria-current": step.key === chosen,
      },
      s("title", label),
      figure(step, box, mark, holders.has(step.key)),
      tally > 0 && [
        s("circle.tally", { cx: box.x + box.width - 2, cy: box.y + 2, r: 9 }),
        s("text.middle", { x: box.x + box.width - 2, y: box.y + 5.5 }, tally),
      ],
    );
  }

  return [
    sheets(definition, sheet),
    canvas(
      {
        label: "Diagram",
        key: `${version} ${sheet}`,
        boxes: [...boxes.values()],
        focus: boxes.get(chosen ?? steps[0]?.key),
      },
      elements.map((element) => backdrop(element, boxes.get(element.key))),
      (definition.edges ?? [])
        .filter((edge) => boxes.has(edge.source) && boxes.has(edge.target))
        .map(line),
      steps
        .toSorted((a, b) => holders.has(b.key) * area(b) - holders.has(a.key) * area(a))
        .map(node),
    ),
  ];
}

function figure({ kind, name }, { x, y, width, height }, mark, holds) {
  const [cx, cy] = [x + width / 2, y + height / 2];
  const caption = wrap(name ?? "", 18, 2);
  if (kind === "EVENT") {
    return [
      s("circle.body", { cx, cy, r: height / 2 }),
      textLines(caption, cx, y + height + 16, "middle"),
    ];
  }
  if (["DECISION", "GATEWAY"].includes(kind) && width === height) {
    const corners = [
      [cx, y],
      [x + width, cy],
      [cx, y + height],
      [x, cy],
    ];
    return [
      s("polygon.body", { points: corners.join(" ") }),
      textLines(caption, cx, y + 6 - 15 * caption.length, "middle"),
    ];
  }
  const room = Math.max(8, Math.floor((width - 14) / 6.3));
  return [
    s("rect.body", { x, y, width, height, rx: 8 }),
    s("text.heading", { x: x + 9, y: y + 18 }, sentence(mark ?? kind)),
    textLines(
      wrap(name ?? "", room, holds ? 1 : Math.max(1, Math.floor((height - 26) / 15))),
      x + 9,
      y + 36,
    ),
  ];
}

/** A pool or a lane, named up its left side, or a note. */
function backdrop({ kind, name }, box) {
  const [x, y] = [box.x + 18, box.y + box.height / 2];
  const title = ["POOL", "LANE"].includes(kind)
    ? s("text.note.middle", { x, y, transform: `rotate(-90 ${x} ${y})` }, shorten(name ?? "", 40))
    : textLines(
        wrap(name ?? "", Math.max(14, Math.floor(box.width / 6)), 3),
        box.x + 6,
        box.y + 16,
        "note",
      );
  return [s("rect.lane", { ...box, rx: 4 }), title];
}

function sheets(definition, chosen) {
  const steps = definition.steps ?? [];
  const keys = [...new Set(steps.map(paging(definition)))].filter(Boolean);
  const named = (key) => [
    key,
    [...steps, ...(definition.elements ?? [])].find((part) => part.key === key)?.name ?? key,
  ];
  return (
    keys.length > 0 &&
    filters(
      { step: null },
      choice("Page", "sheet", [["", "Main page"], ...keys.map(named)], chosen),
    )
  );
}
