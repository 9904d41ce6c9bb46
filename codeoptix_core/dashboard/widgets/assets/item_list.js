// Draws the items that item_list.py gives.

function addRow(list, item) {
  const row = add(list, "button", item.dimmed ? "row dimmed" : "row");
  row.style.setProperty("--mark", item.colour);
  add(row, "span", "mark", item.mark).ariaHidden = true;
  const body = add(row, "span", "body");
  addMessage(body, "span", "title", item.title);
  if (item.note) addMessage(body, "span", "note", item.note);
  const facts = add(body, "span", "facts");
  add(facts, "span", "label", item.label);
  add(facts, "span", "place", item.place);
  for (const tag of item.tags) add(facts, "span", "tag", tag);
  return row;
}

function reveal(list, row) {
  const bottom = row.offsetTop + row.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(row.offsetTop, Math.max(list.scrollTop, bottom));
}

export default function ({ data, parentElement, setTriggerValue }) {
  const list = parentElement.querySelector("#root");
  const { scrollTop } = list;
  const hadFocus = list.contains(parentElement.activeElement);
  list.className = data.compact ? "list compact" : "list";
  list.style.maxHeight = `${data.height}px`;
  list.replaceChildren();

  for (const item of data.items) {
    const row = addRow(list, item);
    row.onclick = () => setTriggerValue("opened", item.id);
    if (item.id === data.current) row.ariaCurrent = true;
  }

  list.scrollTop = scrollTop;
  const current = list.querySelector("[aria-current]");
  if (!current) return;
  requestAnimationFrame(() => reveal(list, current));
  if (hadFocus) current.focus({ preventScroll: true });
  list.onkeydown = (event) => {
    const side = { ArrowUp: "previousSibling", ArrowDown: "nextSibling" }[event.key];
    const neighbour = side && event.target[side];
    if (!neighbour) return;
    event.preventDefault();
    neighbour.focus();
    neighbour.click();
  };
}
