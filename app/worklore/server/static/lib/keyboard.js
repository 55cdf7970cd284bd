// A control declares its key in `aria-keyshortcuts`, and pressing that key clicks it.
// J and K walk through the list marked `data-walk`.

export function listenForShortcuts() {
  addEventListener("keydown", (event) => {
    if (!event.key || event.altKey || document.querySelector("dialog[open]")) return;
    const modifier = event.ctrlKey ? "Control+" : event.metaKey ? "Meta+" : "";
    if (!modifier && event.target.closest("input, select, textarea")) return;

    const pressed = modifier + event.key;
    const step = { j: 1, k: -1 }[pressed];
    const target = step ? neighbour(step) : declaring(pressed);
    // Until the next content is drawn, a key would act on something that is about to go.
    if (!target || target.closest("[aria-busy=true]") || (event.repeat && !step)) return;
    event.preventDefault();
    target.focus();
    target.click();
  });
}

const declaring = (pressed) =>
  document.querySelector(`[aria-keyshortcuts~="${CSS.escape(pressed)}"]`);

function neighbour(step) {
  const rows = [...document.querySelectorAll("[data-walk] a.row")];
  return rows[rows.findIndex((row) => row.ariaCurrent) + step];
}
