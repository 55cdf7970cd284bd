import { h, s } from "../lib/dom.js";

/** Strokes on a grid of 16. A view's icon has the view's name. */
const PATHS = {
  organization: "M6 2h4v3.5H6zM1.5 10.5h4V14h-4zM10.5 10.5h4V14h-4zM8 5.5V8M3.5 10.5V8h9v2.5",
  composed: "M8 2 1.8 5.2 8 8.4l6.2-3.2zM1.8 8.2 8 11.4l6.2-3.2M1.8 11 8 14.2l6.2-3.2",
  inbox: "M2 9l1.8-6h8.4L14 9v4H2zM2 9h3.5l1 1.7h3l1-1.7H14",
  lineage:
    "M1.5 2.5h3v3h-3zM1.5 10.5h3v3h-3zM11.5 6.5h3v3h-3zM4.5 4C8 4 7 8 11.5 8M4.5 12C8 12 7 8 11.5 8",
  workflows: "M2 2h5v4H2zM9 10h5v4H9zM4.5 6v4a2 2 0 0 0 2 2H9",
  runs: "M4.5 2.5v11l8.5-5.5z",
  agents: "M2 2v12h12M4.5 10.5l3-3.5 2.5 2 3.5-5",
  admin: "M8 1.8 2.8 3.8v4c0 3 2 5.2 5.2 6.4 3.2-1.2 5.2-3.4 5.2-6.4v-4z",
  console: "M3 4.5 6.5 8 3 11.5M8.5 12H13",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.3 10.3 13.5 13.5",
  theme: "M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7z",
  leave: "M6.5 2.5h-4v11h4M6.5 8h7M11 5.5 13.5 8 11 10.5",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  close: "M4 4l8 8M12 4l-8 8",
  chevron: "M6 4l4 4-4 4",
  copy: "M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3",
  alert: "M8 2 1.5 13.5h13zM8 6.5v3M8 11.5v.1",
  nothing: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM5.5 8h5",
  PLATFORM: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM2 8h12M8 2c-3 3-3 9 0 12M8 2c3 3 3 9 0 12",
  ORGANIZATION: "M3.5 14V2h9v12M2 14h12M6.5 5h3M6.5 8h3M8 14v-3",
  DEPARTMENT: "M2 3.5h4l1.5 2H14V13H2z",
  GROUP: "M2.5 5.5h8v8h-8zM5.5 2.5h8v8",
  WORKSPACE: "M8 1.8 2.5 4.9v6.2L8 14.2l5.5-3.1V4.9zM2.5 4.9 8 8l5.5-3.1M8 8v6.2",
};

export const icon = (name) =>
  s("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": true }, s("path", { d: PATHS[name] }));

export const logo = (size) =>
  h("img", { src: "static/logo.svg", alt: "", width: size, height: size });
