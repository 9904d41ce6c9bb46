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
    const small = kept.filter(file => file.size <= data.maxFileBytes);
    let room = data.maxBytes / BASE64_GROWTH - small.reduce((sum, file) => sum + file.size, 0);
    const tooLarge = `Once encoded, ${name} is ${data.tooLarge}.`;
    const refusal =
      (!name && "That folder is empty.") ||
      (kept.length > data.maxFiles && `${name} is ${data.tooMany}.${largest(kept, () => 1)}`) ||
      (room < 0 && tooLarge + largest(small, file => file.size));
    if (refusal) {
      say(refusal);
      return setTriggerValue("picked", { files: [] });
    }

    // A large notebook or archive is sent while there is room. Of any other large file, the
    // first bytes tell whether it is binary.
    const send = file => {
      if (file.size <= data.maxFileBytes) return describe(file, file);
      if (!data.mayBeLarge.some(suffix => file.name.toLowerCase().endsWith(suffix)))
        return describe(file, file.slice(0, data.headBytes));
      if (file.size > room) return { ...entryOf(file), failure: data.fileTooLarge };
      room -= file.size;
      return describe(file, file);
    };
    const files = [...leftOut].map(path => ({ path, size: 0, content: "" }));
    for (let start = 0; start < kept.length; start += READ_AT_ONCE) {
      say(`Reading ${name}: ${start} of ${kept.length} files`);
      const some = kept.slice(start, start + READ_AT_ONCE);
      files.push(...(await Promise.all(some.map(send))));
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

function largest(files, amountOf) {
  const totals = new Map();
  for (const file of files) {
    const [, folder, inside] = file.webkitRelativePath.split("/");
    if (inside) totals.set(folder, (totals.get(folder) ?? 0) + amountOf(file));
  }
  const [first] = [...totals].sort((a, b) => b[1] - a[1]);
  return first ? ` Its largest folder is ${first[0]}/.` : "";
}

function entryOf(file) {
  return { path: file.webkitRelativePath, size: file.size, content: "" };
}

function describe(file, part) {
  const entry = entryOf(file);
  if (!file.size) return entry;
  return new Promise(resolve => {
    const reader = new FileReader();
    reader.onload = () => resolve({ ...entry, content: reader.result.split(",").pop() });
    reader.onerror = () => resolve({ ...entry, failure: "the browser could not read it" });
    reader.readAsDataURL(part);
  });
}
