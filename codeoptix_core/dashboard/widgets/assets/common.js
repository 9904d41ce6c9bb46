// Put before each widget's own script.

// Text goes in as text, never as HTML.
function add(parent, tag, className, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.className = className;
  child.textContent = text;
  return child;
}

// A message comes in parts, of which every second one is code.
function addMessage(parent, tag, className, parts) {
  const child = add(parent, tag, className);
  parts.forEach((part, index) => (index % 2 ? add(child, "code", "", part) : child.append(part)));
  return child;
}
