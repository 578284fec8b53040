// The theme is the system's until the toggle chooses the other. This runs before the first paint.

const root = document.documentElement;
const system = matchMedia("(prefers-color-scheme: dark)");
const toggle = /** @type {HTMLElement} */ (document.getElementById("theme"));
const stored = "tickproof-theme";

const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);

/** @param {string | null} theme null for the system's */
function choose(theme) {
  root.dataset.theme = theme ?? "";
  toggle.ariaPressed = String(isDark());
}

toggle.onclick = () => {
  const other = isDark() ? "light" : "dark";
  const theme = isDark() === system.matches ? other : "";
  choose(theme);
  localStorage.setItem(stored, theme);
};
system.onchange = () => choose(root.dataset.theme ?? null);
choose(localStorage.getItem(stored));
