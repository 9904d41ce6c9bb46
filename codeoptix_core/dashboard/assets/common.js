// Put before each widget's own script.

// Text goes in as text, never as HTML.
function add(parent, tag, className, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.className = className;
  child.textContent = text;
  return child;
}
