// The only way that the explorer makes elements. A string always becomes a text node.

const SVG = "http://www.w3.org/2000/svg";

/** `h("a.button", { href }, "Open")`. Attributes are optional. Null and false are left out. */
export const h = (selector, ...rest) => build((tag) => document.createElement(tag), selector, rest);

/** The same for SVG. */
export const s = (selector, ...rest) =>
  build((tag) => document.createElementNS(SVG, tag), selector, rest);

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (present(value)) set(element, name, value);
  }
  element.classList.add(...classes);
  for (const child of rest.flat(Infinity)) {
    if (present(child)) element.append(child);
  }
  return element;
}

const present = (value) => value !== null && value !== undefined && value !== false;

function set(element, name, value) {
  if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
  else if (name === "style")
    for (const rule of Object.entries(value)) element.style.setProperty(...rule);
  else if (name === "href" && !value.startsWith("#/"))
    throw new Error("Links stay in the explorer.");
  else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
}

/**
 * Replace content, but keep the focus, and the position of each `data-scroll` that is still there.
 */
export function replaceKeepingPlace(parent, ...content) {
  const scrollers = () => [...parent.querySelectorAll("[data-scroll]")];
  const positions = new Map(
    scrollers().map((e) => [e.dataset.scroll, [e.scrollLeft, e.scrollTop]]),
  );
  const focused = parent.contains(document.activeElement) && identity(document.activeElement);

  parent.replaceChildren(...content);

  for (const scroller of scrollers()) {
    const position = positions.get(scroller.dataset.scroll);
    if (position) scroller.scrollTo(...position);
  }
  if (!focused) return;
  const candidates = [...parent.querySelectorAll("a, button, input, select, textarea")];
  (candidates.find((element) => identity(element) === focused) ?? parent).focus({
    preventScroll: true,
  });
}

const identity = (element) =>
  element.dataset.key ??
  element.getAttribute("name") ??
  element.getAttribute("href") ??
  element.textContent;
