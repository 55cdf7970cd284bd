// Single sign-on: OpenID Connect's authorization code flow, with PKCE, a state and a nonce.
// The server trades the code for the token, so this page connects to no other.

import { dataOf, send } from "./api.js";
import { signIn } from "./session.js";

const PENDING = "worklore.sign-on";
const LAST = "worklore.organization";

const base64 = (bytes) =>
  btoa(String.fromCharCode(...new Uint8Array(bytes)))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
const random = () => base64(crypto.getRandomValues(new Uint8Array(32)));
const query = () => new URLSearchParams(location.search);

async function step(name, given) {
  const headers = { "content-type": "application/json" };
  return dataOf(
    await send(`sso/${name}`, { method: "POST", headers, body: JSON.stringify(given) }),
  );
}

/** Each organization has its own way back, so no answer can pass for another issuer's. */
export const redirectUriOf = (organization) =>
  `${location.origin}${location.pathname}?${new URLSearchParams({ organization })}`;

export const signOnOffered = async () => (await dataOf(await send("sso"))).offered;

/** The one that the address names, or else the last that this browser signed in to. */
export const usualOrganization = () => query().get("organization") ?? localStorage.getItem(LAST);

/** Leave for the issuer, who sends the browser back to `finishSignOn`. */
export async function beginSignOn({ organization, environment }) {
  if (!crypto.subtle) throw new Error("Single sign-on needs HTTPS. Open this page with https://.");
  const { issuer, clientId, endpoint } = await step("start", { organization, environment });
  const [state, nonce, verifier] = [random(), random(), random()];
  const redirectUri = redirectUriOf(organization);
  const asked = { organization, environment, issuer, nonce, verifier, redirectUri };
  sessionStorage.setItem(PENDING, JSON.stringify({ state, view: location.hash, asked }));

  const address = new URL(endpoint);
  const challenge = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(verifier));
  for (const parameter of Object.entries({
    response_type: "code",
    scope: "openid",
    client_id: clientId,
    redirect_uri: redirectUri,
    code_challenge: base64(challenge),
    code_challenge_method: "S256",
    state,
    nonce,
  }))
    address.searchParams.set(...parameter);
  location.assign(address);
}

/** Sign in with the issuer's answer. False if the address holds none. */
export async function finishSignOn() {
  const answer = Object.fromEntries(query());
  if (!answer.code && !answer.error) return false;
  const { state, view = "", asked } = JSON.parse(sessionStorage.getItem(PENDING)) ?? {};
  sessionStorage.removeItem(PENDING);
  history.replaceState(null, "", `${location.pathname}${view}`);

  const ours =
    asked &&
    answer.state === state &&
    answer.organization === asked.organization &&
    (answer.iss ?? asked.issuer) === asked.issuer;
  if (!ours) throw new Error("That sign-in did not begin in this tab. Start again.");
  localStorage.setItem(LAST, asked.organization);
  if (answer.error)
    throw new Error(`The issuer refused: ${answer.error_description ?? answer.error}`);
  await signIn((await step("finish", { ...asked, code: answer.code })).token);
  return true;
}
