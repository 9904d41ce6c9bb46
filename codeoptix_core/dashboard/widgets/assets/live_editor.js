// A text box that reports what is typed after each pause. Streamlit's own waits for a click.

const PAUSE_MS = 600;

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector("#root");
  if (root.firstChild) return; // From here on, the text is the writer's.
  const numbers = add(root, "pre", "numbers");
  numbers.ariaHidden = true;
  const box = add(root, "textarea", "");
  Object.assign(box, { value: data.text, ariaLabel: data.label, maxLength: data.longest });
  Object.assign(box, { spellcheck: false, wrap: "off" });
  // The file is made here, because the server may not have the last keystrokes yet.
  add(root, "button", "", "Download").onclick = () => {
    const href = `data:application/yaml;charset=utf-8,${encodeURIComponent(box.value)}`;
    Object.assign(document.createElement("a"), { href, download: data.file }).click();
  };

  const number = () => {
    numbers.textContent = box.value.split("\n").map((_, index) => index + 1).join("\n");
  };
  let timer = null;
  const report = () => {
    if (timer === null) return;
    clearTimeout(timer);
    timer = null;
    setStateValue("text", box.value);
  };
  number();
  box.oninput = () => {
    number();
    clearTimeout(timer);
    timer = setTimeout(report, PAUSE_MS);
  };
  box.onblur = box.onmouseleave = report;
  box.onscroll = () => (numbers.scrollTop = box.scrollTop);
  box.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    const line = box.value.slice(0, box.selectionStart).split("\n").pop();
    const indent = line.match(/^ *(- )?/)[0].length + (line.endsWith(":") ? 2 : 0);
    // Unlike setting the value, this can be undone.
    document.execCommand("insertText", false, `\n${" ".repeat(indent)}`);
  };
}
