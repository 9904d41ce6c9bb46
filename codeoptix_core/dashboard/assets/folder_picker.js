// Reads a folder in the browser and sends it as one message, without what is never reviewed.

const READ_AT_ONCE = 64;
const BASE64_GROWTH = 4 / 3;

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector("#root");
  if (!root.firstChild) {
    const zone = add(root, "label", "zone");
    const picker = { type: "file", webkitdirectory: true, ariaLabel: "Choose a folder" };
    Object.assign(add(zone, "input", ""), picker);
    add(zone, "span", "button", "Choose a folder");
    add(zone, "span", "", ".git, node_modules and caches stay on your machine.").role = "status";
  }
  const input = root.querySelector("input");
  const say = text => (root.querySelector("[role=status]").textContent = text);

  input.onchange = async () => {
    const picked = [...input.files];
    input.value = ""; // So that the same folder can be picked again.
    const name = picked[0]?.webkitRelativePath.split("/")[0];
    const { kept, leftOut } = sortOut(picked, new Set(data.neverRead));
    const isSent = file => file.size <= data.maxFileBytes;
    const bytes = kept.filter(isSent).reduce((sum, file) => sum + file.size, 0);
    const refusal =
      (!name && "That folder is empty.") ||
      (kept.length > data.maxFiles && `${name} is ${data.tooMany}.`) ||
      (bytes * BASE64_GROWTH > data.maxBytes && `Once encoded, ${name} is ${data.tooLarge}.`);
    if (refusal) {
      say(refusal);
      return setTriggerValue("picked", { files: [] });
    }

    const files = [...leftOut].map(path => ({ path, size: 0, content: "" }));
    for (let start = 0; start < kept.length; start += READ_AT_ONCE) {
      say(`Reading ${name}: ${start} of ${kept.length} files`);
      const some = kept.slice(start, start + READ_AT_ONCE);
      files.push(...(await Promise.all(some.map(file => describe(file, isSent(file))))));
    }
    say(`${name}: ${kept.length.toLocaleString("en")} ${kept.length === 1 ? "file" : "files"}`);
    setTriggerValue("picked", { files });
  };
}

// A folder that is left out is still named, so that it is listed as skipped.
function sortOut(files, neverRead) {
  const kept = [];
  const leftOut = new Set();
  for (const file of files) {
    const folders = file.webkitRelativePath.split("/").slice(0, -1);
    const depth = folders.findIndex(folder => neverRead.has(folder));
    if (depth < 0) kept.push(file);
    else leftOut.add(`${folders.slice(0, depth + 1).join("/")}/`);
  }
  return { kept, leftOut };
}

function describe(file, withContent) {
  const entry = { path: file.webkitRelativePath, size: file.size, content: "" };
  if (!withContent || !file.size) return entry;
  return new Promise(resolve => {
    const reader = new FileReader();
    reader.onload = () => resolve({ ...entry, content: reader.result.split(",").pop() });
    reader.onerror = () => resolve({ ...entry, failure: "the browser could not read it" });
    reader.readAsDataURL(file);
  });
}
