// Live updates: the `changes` subscription, as server-sent events over fetch.

import { gql, post } from "./api.js";

const CHANGES = gql`subscription Changes($topics: [ChangeTopic!]) { changes(topics: $topics) { cursor } }`;
const SETTLE_MS = 300;
const RETRY_MS = 3_000;
let wanted;
let stream;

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
