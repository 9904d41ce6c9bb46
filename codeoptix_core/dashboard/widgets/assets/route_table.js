// Draws the rows that submission/routes.py gives.

function addTags(row, names, none = "") {
  const cell = add(row, "td", "", names.length ? "" : none);
  for (const name of names) add(cell, "span", "tag", name);
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("#root");
  const { scrollTop } = root;
  const hadFocus = root.contains(parentElement.activeElement);
  root.replaceChildren();
  const table = add(root, "table", "");
  const head = add(table, "tr", "");
  for (const title of ["State", "Route", "Guards", "Reads", "Changes"]) add(head, "th", "", title);

  for (const route of data.rows) {
    const row = add(table, "tr", route.state);
    row.style.setProperty("--mark", route.colour);
    row.onclick = () => setTriggerValue("opened", route.id);
    const state = add(row, "td", "state");
    add(state, "span", "mark", route.mark).ariaHidden = true;
    add(state, "span", "", route.state);
    const button = add(add(row, "td", ""), "button", "", [...route.methods, route.name].join(" "));
    addTags(row, route.guards, "none");
    addTags(row, route.reads);
    addTags(row, route.changes);
    if (route.id !== data.current) continue;
    row.ariaCurrent = true;
    if (hadFocus) button.focus({ preventScroll: true });
  }
  root.scrollTop = scrollTop;
}
