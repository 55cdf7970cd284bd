// The difference between two texts, word by word.

const MOST_CELLS = 4_000_000;
const WORD = /[^\S\n]*(?:\d+(?:[.,]\d+)+|[\p{L}\p{N}]+)|\s+|[^]/gu;

/** `[{ change: "same" | "removed" | "added", text }]`, by longest common subsequence. */
export function diffWords(before, after) {
  const [old, now] = [before, after].map((text) => text.match(WORD) ?? []);
  let start = 0;
  let end = 0;
  const shortest = Math.min(old.length, now.length);
  while (start < shortest && old[start] === now[start]) start++;
  while (end < shortest - start && old.at(-1 - end) === now.at(-1 - end)) end++;

  const steps = [
    ["same", old.slice(0, start).join("")],
    ...align(old.slice(start, old.length - end), now.slice(start, now.length - end)),
    ["same", old.slice(old.length - end).join("")],
  ];
  const runs = [];
  for (const [change, text] of steps) {
    if (runs.at(-1)?.change === change) runs.at(-1).text += text;
    else if (text) runs.push({ change, text });
  }
  return runs.flatMap(spaced);
}

/** A space that leads both a word and its replacement did not change. */
function spaced(run, index, runs) {
  const replaced = (old, now) =>
    old?.change === "removed" &&
    now?.change === "added" &&
    old.text[0] === " " &&
    now.text[0] === " ";
  const trimmed = { ...run, text: run.text.slice(1) };
  if (replaced(run, runs[index + 1])) return [{ change: "same", text: " " }, trimmed];
  return replaced(runs[index - 1], run) ? trimmed : run;
}

function* align(old, now) {
  let i = 0;
  let j = 0;
  // Past this size the table would stall the page, so the middle shows as replaced whole.
  if (old.length * now.length <= MOST_CELLS) {
    const common = commonLengths(old, now);
    while (i < old.length && j < now.length) {
      if (old[i] === now[j]) {
        yield ["same", old[i++]];
        j++;
      } else if (common[i + 1][j] >= common[i][j + 1]) yield ["removed", old[i++]];
      else yield ["added", now[j++]];
    }
  }
  yield ["removed", old.slice(i).join("")];
  yield ["added", now.slice(j).join("")];
}

function commonLengths(old, now) {
  const table = Array.from({ length: old.length + 1 }, () => new Uint16Array(now.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = now.length - 1; j >= 0; j--) {
      table[i][j] =
        old[i] === now[j] ? table[i + 1][j + 1] + 1 : Math.max(table[i + 1][j], table[i][j + 1]);
    }
  }
  return table;
}
