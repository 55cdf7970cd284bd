// Lays a directed graph out in columns, so that edges run from left to right.

/** Takes `{ id, width, height }` and `{ source, target }`. Gives each id its box. */
export function layOut(nodes, edges, { gapX = 56, gapY = 20 } = {}) {
  const columns = columnsOf(nodes, edges);
  const sources = Map.groupBy(edges, (edge) => edge.target);
  const boxes = new Map();
  let x = 0;
  for (const column of columns) {
    // Each node wants to be level with its sources, which also keeps edges from crossing.
    const wish = ({ id }) => {
      const placed = (sources.get(id) ?? []).flatMap((edge) => boxes.get(edge.source) ?? []);
      return mean(placed.map((box) => box.y + box.height / 2));
    };
    const wanted = column
      .map((node) => ({ ...node, wish: wish(node) }))
      .sort((a, b) => a.wish - b.wish);
    const widest = Math.max(...column.map((node) => node.width));
    let floor = -Infinity;
    for (const node of wanted) {
      node.y = Math.max(floor, node.wish - node.height / 2);
      floor = node.y + node.height + gapY;
    }
    const drift = mean(wanted.map((node) => node.y + node.height / 2 - node.wish));
    for (const { id, y, width, height } of wanted) {
      boxes.set(id, { x: x + (widest - width) / 2, y: y - drift, width, height });
    }
    x += widest + gapX;
  }
  return boxes;
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / (values.length || 1);

/** A node lies one column past its farthest source. An edge that closes a loop does not count. */
function columnsOf(nodes, edges) {
  const leaving = Map.groupBy(edges, (edge) => edge.source);
  const targets = (id) => (leaving.get(id) ?? []).map((edge) => edge.target);
  const reached = new Set(edges.map((edge) => edge.target));
  const ids = nodes.map((node) => node.id).sort((a, b) => reached.has(a) - reached.has(b));
  const order = forwardOrder(ids, targets);
  const position = new Map(order.map((id, index) => [id, index]));
  const onward = (id) => targets(id).filter((target) => position.get(target) > position.get(id));

  const rank = new Map(order.map((id) => [id, 0]));
  for (const id of order) {
    for (const target of onward(id)) rank.set(target, Math.max(rank.get(target), rank.get(id) + 1));
  }
  // A node that nothing leads to moves up beside what it leads to.
  for (const id of order.filter((id) => !reached.has(id) && onward(id).length)) {
    rank.set(id, Math.min(...onward(id).map((target) => rank.get(target))) - 1);
  }
  return Object.values(Object.groupBy(nodes, (node) => rank.get(node.id)));
}

/** Reverse postorder, without recursion, since a chain may be thousands of steps long. */
function forwardOrder(ids, targets) {
  const seen = new Set();
  const finished = [];
  const stack = [{ rest: ids.values() }];
  while (stack.length) {
    const { done, value: id } = stack.at(-1).rest.next();
    if (done) finished.push(stack.pop().id);
    else if (!seen.has(id)) {
      seen.add(id);
      stack.push({ id, rest: targets(id).values() });
    }
  }
  return finished.slice(0, -1).reverse();
}
