const key = "ripple-theme";
const root = document.documentElement;

export function applySavedTheme() {
  const saved = localStorage.getItem(key);
  if (saved) root.dataset.theme = saved;
}

/** Toggles light and dark. Selecting the operating system's theme removes the saved override. */
export function switchTheme() {
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  if ((root.dataset.theme ?? preferred) === preferred) {
    root.dataset.theme = preferred === "dark" ? "light" : "dark";
    localStorage.setItem(key, root.dataset.theme);
  } else {
    delete root.dataset.theme;
    localStorage.removeItem(key);
  }
}
