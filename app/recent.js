// The work that this browser has opened. Tokens stay in its own storage, so that no other
// browser can list them.
const STORE = "nx-treessl recent work";

export default function ({ data, parentElement }) {
  const recent = JSON.parse(localStorage.getItem(STORE) ?? "{}");
  if (data.current) recent[data.token] = { ...data.current, time: Date.now() };
  if (data.deleted) delete recent[data.deleted];
  localStorage.setItem(STORE, JSON.stringify(recent));

  const others = Object.entries(recent).filter(([token]) => token !== data.token);
  const list = parentElement.querySelector("select") ?? parentElement.appendChild(document.createElement("select"));
  list.setAttribute("aria-label", "Earlier work");
  list.hidden = !others.length;
  list.replaceChildren(new Option("Earlier work…", ""));
  for (const [token, { name, seeds, time }] of others.sort(([, a], [, b]) => b.time - a.time)) {
    list.append(new Option(`${name}: ${seeds} seeds, ${new Date(time).toLocaleString()}`, token));
  }
  list.onchange = () => (location.search = new URLSearchParams({ work: list.value }));
  list.style.cssText = `width: 130px; padding: 4px; font: inherit; color: inherit; border-radius: 6px;
    background: var(--st-background-color); border: 1px solid var(--st-border-color)`;
}
