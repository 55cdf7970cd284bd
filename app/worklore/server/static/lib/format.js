// Values as people read them.

const LOCALE = "en";
const UNITS = { year: 31_536_000, month: 2_592_000, day: 86_400, hour: 3_600, minute: 60 };
const relative = new Intl.RelativeTimeFormat(LOCALE, { style: "narrow" });

export const number = (value) => value.toLocaleString(LOCALE, { maximumFractionDigits: 0 });

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const percent = (share) => (share === null ? "–" : `${Math.round(share * 100)}%`);

export function duration(ms) {
  if (ms === null) return "–";
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** `SUB_WORKFLOW` and `subWorkflow` both become "Sub workflow". */
export function sentence(name) {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replaceAll("_", " ")
    .toLowerCase();
  return words.replace(/\bdlp\b|^./g, (letters) => letters.toUpperCase());
}

export const day = (time) =>
  new Date(time).toLocaleDateString(LOCALE, { month: "short", day: "numeric", timeZone: "UTC" });

export const moment = (time) =>
  new Date(time).toLocaleString(LOCALE, { dateStyle: "medium", timeStyle: "short" });

export function ago(time) {
  const seconds = (new Date(time) - Date.now()) / 1000;
  const [unit, size] =
    Object.entries(UNITS).find(([, length]) => Math.abs(seconds) >= length) ?? [];
  return unit ? relative.format(Math.trunc(seconds / size), unit) : "just now";
}

export const shorten = (text, most) =>
  text.length > most
    ? `${text
        .slice(0, most - 1)
        .toWellFormed()
        .trimEnd()}…`
    : text;

export const nameOf = (actor) => actor?.name ?? actor?.handle ?? "Someone";

export const pretty = (value) =>
  typeof value === "string" ? value : JSON.stringify(value, null, 2);

/** JSON that a person typed. Nothing typed is undefined. */
export function parseJson(text, what) {
  try {
    return text?.trim() ? JSON.parse(text) : undefined;
  } catch (error) {
    throw new Error(`${what} must be JSON. ${error.message}`);
  }
}
