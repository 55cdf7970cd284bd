// Where a definition's steps and edges lie: at their own coordinates, or else laid out.

import { layOut } from "../../lib/layout.js";
import { boundsOf, curve } from "../../ui/canvas.js";

const SIZES = {
  EVENT: { width: 40, height: 40 },
  DECISION: { width: 52, height: 52 },
  GATEWAY: { width: 52, height: 52 },
};
const TASK = { width: 136, height: 68 };

/**
 * An imported file may draw a process or a collapsed sub-workflow on a page of its own. Gives a
 * function from a part to its page, which is "" for the main one.
 */
export function paging({ steps = [], layout: { shapes = {} } = {} }) {
  const subWorkflows = new Set(steps.map((step) => step.key));
  const [main] =
    [...Map.groupBy(Object.values(shapes), (shape) => shape.diagram)]
      .filter(([page]) => page && !subWorkflows.has(page))
      .sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
  return ({ key, container }) => {
    const page = shapes[key] ? shapes[key].diagram : container;
    return page && page !== main ? page : "";
  };
}

/** The steps on one page, and a box for each of them and for each lane or note with a shape. */
export function arrange(definition, page) {
  const { edges = [], layout: { shapes = {} } = {} } = definition;
  const pageOf = paging(definition);
  const steps = (definition.steps ?? []).filter((step) => pageOf(step) === page);
  const elements = (definition.elements ?? []).filter(
    (element) => shapes[element.key]?.width && pageOf(element) === page,
  );
  const boxes = new Map();
  for (const { key, kind } of [...elements, ...steps]) {
    if (shapes[key]) boxes.set(key, boxOf(shapes[key], kind));
  }

  // Steps without a shape go beneath whatever has one.
  const loose = new Map(
    steps.filter(({ key }) => !boxes.has(key)).map(({ key, kind }) => [key, SIZES[kind] ?? TASK]),
  );
  const laidOut = layOut(
    [...loose].map(([id, size]) => ({ id, ...size })),
    edges.filter(({ source, target }) => loose.has(source) && loose.has(target)),
    { gapX: 64, gapY: 48 },
  );
  const above = boxes.size ? boundsOf([...boxes.values()]) : { x: 0, y: 0, height: 0 };
  const drop = above.y + above.height - boundsOf([...laidOut.values()]).y;
  for (const [key, box] of laidOut) boxes.set(key, { ...box, x: box.x + above.x, y: box.y + drop });
  return { steps, elements, boxes };
}

/**
 * A shape that gives only a corner stands for a task's cell, and a smaller step lies in its
 * middle.
 */
function boxOf({ x, y, width, height }, kind) {
  if (width && height) return { x, y, width, height };
  const size = SIZES[kind] ?? TASK;
  return { x: x + (TASK.width - size.width) / 2, y: y + (TASK.height - size.height) / 2, ...size };
}

const middleOf = (box) => [box.x + box.width / 2, box.y + box.height / 2];

/** An edge's path, and the spot for its label. */
export function route(points, from, to) {
  if (points?.length > 1) {
    const half = Math.floor(points.length / 2);
    return { d: `M${points.join("L")}`, spot: between(points[half - 1], points[half]) };
  }
  const [start, end] = [rim(from, to), rim(to, from)];
  const level = Math.abs(start[1] - end[1]) < 1;
  const spot = between(start, end);
  // A straight line back along a row would cross every step between its ends.
  if (level && to.x <= from.x)
    return { d: curve(from, to), spot: [spot[0], from.y + from.height + 44] };
  return { d: to.x >= from.x + from.width ? curve(from, to) : `M${start}L${end}`, spot };
}

const between = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

/** Where the line from a box's middle towards another's leaves it. */
function rim(box, towards) {
  const [[x, y], [farX, farY]] = [middleOf(box), middleOf(towards)];
  const reach =
    Math.max(Math.abs(farX - x) / (box.width / 2), Math.abs(farY - y) / (box.height / 2)) || 1;
  return [x + (farX - x) / reach, y + (farY - y) / reach];
}
