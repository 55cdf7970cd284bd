// All of a view's state is in the URL's fragment, `#/name?params`, so every view can be shared.

export function current() {
  const [, name, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  return { name, params: Object.fromEntries(new URLSearchParams(query)) };
}

export function link(name, params = {}) {
  const given = Object.entries(params).filter(([, value]) => value);
  const query = new URLSearchParams(given).toString().replaceAll("%2F", "/");
  return `#/${name}${query && `?${query}`}`;
}

/** The present view, with some parameters changed. */
export function here(changes) {
  const { name, params } = current();
  return link(name, { ...params, ...changes });
}

export function go(href) {
  if (href === location.hash) refresh();
  else location.hash = href;
}

export const refresh = () => dispatchEvent(new HashChangeEvent("hashchange"));

export const onNavigate = (listener) => addEventListener("hashchange", listener);
