// Live updates: the `changes` subscription, as server-sent events over fetch.

import { gql, post } from "./api.js";
import { onNavigate, refresh } from "./router.js";

const CHANGES = gql`subscription Changes($topics: [ChangeTopic!]) {
  changes(topics: $topics) { cursor }
}`;
const SETTLE_MS = 300;
const RETRY_MS = 3_000;
const POLL_MS = 3_000;
let wanted;
let stream;
let drawing = 0;

/** Call `changed` when something of these topics may have changed. Replaces the earlier call. */
export function follow(topics, changed) {
  wanted = [topics, changed];
  stream?.abort();
  // A browser allows six connections to one host, which idle tabs must not use up.
  if (!topics || document.hidden) return;
  stream = new AbortController();
  keepListening(topics, settled(changed, stream.signal), stream.signal);
}

document.addEventListener("visibilitychange", () => wanted && follow(...wanted));

async function keepListening(topics, changed, signal) {
  while (!signal.aborted) {
    await listen(topics, changed, signal).catch(() => {}); // a broken stream is simply reopened
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

async function listen(topics, changed, signal) {
  const response = await post(CHANGES, { topics }, { accept: "text/event-stream", signal });
  if (!response.ok) return;
  changed(); // views read their whole state again, so this covers all that came before the stream
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const heartbeat = chunk.value.split("\n").every((line) => !line.trim() || line.startsWith(":"));
    if (!heartbeat) changed();
  }
}

/** One call for a burst of events. */
function settled(call, signal) {
  let timer;
  return () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      if (!signal.aborted) call();
    }, SETTLE_MS);
  };
}

onNavigate(() => drawing++);

/** For what has no topic: read it now, and draw the view again once the answer differs. */
export async function poll(read) {
  const mine = drawing;
  const first = await read();
  async function check() {
    if (mine !== drawing) return;
    const latest = document.hidden ? first : await read().catch(() => first);
    if (JSON.stringify(latest) === JSON.stringify(first)) setTimeout(check, POLL_MS);
    else if (mine === drawing) refresh();
  }
  setTimeout(check, POLL_MS);
  return first;
}
