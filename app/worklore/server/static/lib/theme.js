// The system's light or dark, until the person chooses.

const THEME = "worklore.theme";

export function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem(THEME) ?? "";
}

export function toggleTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  localStorage.setItem(
    THEME,
    (localStorage.getItem(THEME) ?? system) === "dark" ? "light" : "dark",
  );
  applyTheme();
}
