// Draws the rows that source_view.py gives. Their `html` is Pygments' output, already escaped.

const LEAST_HEIGHT = 180;

export default function ({ data, parentElement }) {
  const root = parentElement.querySelector("#root");
  // A rerun that changes nothing must leave the reader's scroll position alone.
  const content = JSON.stringify(data);
  if (root.content === content) return;
  root.content = content;

  root.replaceChildren();
  root.className = "viewer";
  root.style.setProperty("--mark", data.colour);
  add(root, "div", "title", data.title);
  const scroller = add(root, "div", "scroller");
  scroller.style.maxHeight = `${data.height}px`;
  scroller.tabIndex = 0;
  scroller.role = "region";
  scroller.ariaLabel = `Source of ${data.title}`;
  const lines = add(scroller, "div", "lines");

  for (const row of data.rows) {
    if (row.divider) {
      add(lines, "div", "divider", row.divider);
      continue;
    }
    if (row.note) {
      addMessage(lines, "div", "note", row.note).style.setProperty("--tone", row.colour);
      continue;
    }
    const line = add(lines, "div", "line");
    line.classList.toggle("marked", Boolean(row.marked));
    line.classList.toggle("added", row.sign === "+");
    line.classList.toggle("removed", row.sign === "-");
    line.dataset.number = row.number;
    add(line, "code", "").innerHTML = row.html;
  }

  // The viewer may have no size yet, as in a dialog that is still opening.
  const sized = new ResizeObserver(() => {
    if (!scroller.clientHeight) return;
    const marked = lines.querySelector(".marked") ?? lines.querySelector(".note");
    sized.disconnect();
    if (!marked || scroller.scrollHeight <= scroller.clientHeight) return;
    const top = Math.max(0, marked.offsetTop - scroller.clientHeight / 3);
    // Near the end of a file the viewer gets shorter, so the line stays high on the page.
    const height = Math.max(LEAST_HEIGHT, Math.min(data.height, scroller.scrollHeight - top));
    scroller.style.maxHeight = `${height}px`;
    scroller.scrollTop = top;
  });
  sized.observe(scroller);
}
