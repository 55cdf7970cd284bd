import { h } from "../lib/dom.js";

export const toasts = h("div.toasts", { role: "status" });

export function toast(message, { failed = false } = {}) {
  const note = h("div.toast", { class: failed && "failed" }, message);
  toasts.replaceChildren(note);
  setTimeout(() => note.remove(), failed ? 10_000 : 4_000);
}
