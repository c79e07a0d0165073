// Files that are dropped on the page or chosen with Import, each led to the command that takes it.

import { offered, openCommand, slashed } from "./commands.js";
import { closer, show, trouble, whenFree } from "./dialog.js";
import { button, byId, control, fill, h } from "./dom.js";
import { shownForm } from "./form.js";
import { t } from "./format.js";

const MAX_FILES = 20;
const DOCUMENT = "memory document add";
/** By the end of a file's name. All else is a document. @type {[string, RegExp][]} */
const GUESSES = [
  ["persona import", /\.(a?png|jpe?g|webp|gif|charx|json|lorebook|ya?ml)$/i],
  ["memory history import", /\.jsonl$/i],
];
const IMPORTS = [
  ...GUESSES.map(([path]) => path),
  DOCUMENT,
  "config preset import",
  "config import",
  "memory server import",
  "memory personal import",
];

/** @param {string} title @param {string} text */
const refuse = (title, text) => whenFree(title, () => show(title, trouble(text), closer()));

/** Each file gets a form of its own, one after another. @param {File[]} files */
function importFiles(files) {
  if (files.length > MAX_FILES)
    return refuse(t("import"), t("too-many-files", { count: files.length, limit: MAX_FILES }));
  for (const file of files) {
    const path = GUESSES.find(([, ending]) => ending.test(file.name))?.[0] ?? DOCUMENT;
    whenFree(file.name, () => openCommand(path, { file }));
  }
}

/** Links to the other imports, for a file whose name misled. @param {string} path @param {File} file */
export function otherImports(path, file) {
  if (!IMPORTS.includes(path)) return null;
  const others = offered().filter((it) => IMPORTS.includes(it.path) && it.path !== path);
  return h(
    "p.others",
    {},
    t("import-instead"),
    others.map((it) => button(".link", slashed(it.path), () => openCommand(it.path, { file }))),
  );
}

/** The header's Import button, with its hidden chooser. */
export function importButton() {
  const picker = control("input", {
    type: "file",
    id: "import-file",
    multiple: true,
    hidden: true,
  });
  picker.addEventListener("change", () => {
    importFiles([...(picker.files ?? [])]);
    picker.value = "";
  });
  return [
    button("", t("import"), () => picker.click(), { id: "import", title: t("drop-here") }),
    picker,
  ];
}

/** @param {DataTransferItem} item */
const isFolder = (item) => item.webkitGetAsEntry()?.isDirectory;

export function acceptDrops() {
  const overlay = byId("dropping");
  fill(overlay, h("p", {}, t("drop-here")));
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    overlay.hidden = false;
  });
  addEventListener("dragleave", (event) => (overlay.hidden ||= !event.relatedTarget));
  addEventListener("drop", (event) => {
    overlay.hidden = true;
    const items = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file");
    const isOnField = event.target instanceof HTMLInputElement && event.target.type === "file";
    if (!items.length || (isOnField && !items.some(isFolder))) return;
    event.preventDefault();
    const files = [];
    for (const item of items) {
      const file = item.getAsFile();
      if (!file) continue;
      if (isFolder(item)) refuse(file.name, t("is-a-folder", { name: file.name }));
      else if (!shownForm()?.accept(file)) files.push(file);
    }
    importFiles(files);
  });
}
