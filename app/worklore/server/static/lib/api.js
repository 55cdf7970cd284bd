// GraphQL over fetch. Every operation is a `gql` literal, which the tests check against the
// schema.

const KEY = "worklore.key";
const fragments = new Map();

export const storedKey = {
  get: () => sessionStorage.getItem(KEY),
  set: (key) => sessionStorage.setItem(KEY, key),
  clear: () => sessionStorage.removeItem(KEY),
};

export class ApiError extends Error {
  constructor({ message, extensions }) {
    super(message);
    this.code = extensions?.code;
    this.field = extensions?.field;
  }
}

/**
 * An operation, or a fragment that any operation may then spread by name. Values go in variables.
 */
export function gql([text, ...rest]) {
  if (rest.length) throw new Error("Pass values as variables.");
  const name = text.match(/^\s*fragment (\w+)/)?.[1];
  if (name) fragments.set(name, text);
  return text;
}

function withFragments(operation) {
  const parts = new Set([operation]);
  for (const part of parts) {
    for (const [, name] of part.matchAll(/\.\.\.(\w+)/g)) parts.add(fragments.get(name) ?? part);
  }
  return [...parts].join("\n");
}

export const send = (path, options) =>
  fetch(path, options).catch(() => {
    throw new ApiError({
      message: "Worklore is not answering. Check the connection and try again.",
    });
  });

/** The bare response, for those who read more than its data. */
export async function post(query, variables, { key = storedKey.get(), accept, signal } = {}) {
  const headers = {
    authorization: `Bearer ${key}`,
    "content-type": "application/json",
    accept: accept ?? "application/json",
  };
  const body = JSON.stringify({ query, variables });
  const response = await send("graphql", { method: "POST", headers, body, signal });
  if (response.status === 401 && key === storedKey.get()) dispatchEvent(new Event("keyrefused"));
  return response;
}

/** The operation's data. Its first error is thrown. */
export async function request(operation, variables, options) {
  return dataOf(await post(withFragments(operation), variables, options));
}

export async function dataOf(response) {
  const { data, errors } = await response.json().catch(() => ({
    errors: [{ message: `The server answered with HTTP ${response.status}. Try again.` }],
  }));
  if (errors) throw new ApiError(errors[0]);
  return data;
}

/** Every node of a connection, given a function from a cursor to a page. */
export async function everything(pageAfter) {
  const nodes = [];
  for (let after = null; ;) {
    const { nodes: more, pageInfo } = await pageAfter(after);
    nodes.push(...more);
    if (!pageInfo.hasNextPage) return nodes;
    after = pageInfo.endCursor;
  }
}

/** For a lookup's answer. Hidden and missing are one case, as they are in the API. */
export function found(value, what) {
  if (value && Object.keys(value).length) return value;
  const message = `This ${what} does not exist, or your key may not read it.`;
  throw new ApiError({ message, extensions: { code: "NOT_FOUND" } });
}

gql`fragment More on PageInfo { hasNextPage endCursor }`;
gql`fragment Who on Actor { handle name }`;
