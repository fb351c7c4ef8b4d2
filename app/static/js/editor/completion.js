// Completion: names from the program itself, and after a dot the members of the libraries on this server.

import * as cm from "../../vendor/codemirror.js";
import { call } from "../api.js";

const WORD = /^\w*$/;
const NOT_CODE = ["String", "FormatString", "Comment"];

// What a name probably holds, going by the right side of its assignment. The first that fits wins.
const GUESSES = [
  ["generator", /default_rng\([^)]*\)$/],
  ["axes", /subplots\(|add_subplot\(|gca\(/],
  ["array", /to_numpy\(|\.(fit_)?(predict|transform)\(|\.\w+_$/],
  ["table", /\b(pd|pandas)\.|\.frame\b/],
  ["array", /\b(np|numpy|rng)\./],
  ["model", /^(make_pipeline|[A-Z]\w+)\(/],
  ["plain", /^([[{"']|input\(|list\(|sorted\()/],
];

const SOURCES = [members, ...[importedNames, cm.localCompletionSource, cm.globalCompletion].map(outsideImports)];

let libraries = null;

export function completion() {
  const acceptFirst = (view) => {
    if (cm.completionStatus(view.state) !== "active") return false;
    if (cm.selectedCompletionIndex(view.state) === null) view.dispatch({ effects: cm.setSelectedCompletion(0) });
    return cm.acceptCompletion(view);
  };
  return [
    // Nothing is preselected, so Enter always breaks the line unless the learner has picked something.
    cm.autocompletion({ selectOnOpen: false, icons: false, interactionDelay: 0, override: SOURCES }),
    cm.keymap.of([{ key: "Tab", run: acceptFirst }]),
  ];
}

/** In an import, the name being typed would be offered as if it existed. */
function outsideImports(source) {
  return (context) => (/^\s*(from|import) /.test(context.state.doc.lineAt(context.pos).text) ? null : source(context));
}

/** CodeMirror's own source misses the names that `import a.b as c` brings. */
function importedNames(context) {
  const word = context.matchBefore(/[\w.]+/);
  if (!word || !/^[A-Za-z_]\w*$/.test(word.text) || inText(context)) return null;
  const options = [...imports(context.state.sliceDoc()).keys()].map((label) => ({ label }));
  return { from: word.from, options, validFor: WORD };
}

async function members(context) {
  const line = context.state.sliceDoc(context.state.doc.lineAt(context.pos).from, context.pos).slice(-200);
  const imported = line.match(/^\s*from\s+([\w.]+)\s+import\s+(?:[\w\s]+,\s*)*(\w*)$/);
  const member = line.match(/(?:^|[^\w.])([A-Za-z_][\w.]*)\.(\w*)$/) ?? line.match(/[)\]]()\.(\w*)$/);
  if (!(imported || member) || inText(context)) return null;
  const [, owner, typed] = imported ?? member;

  libraries ??= call("GET", "/api/completions").catch(() => ({ modules: {}, kinds: {} }));
  const { modules, kinds } = await libraries;
  const source = context.state.sliceDoc();
  const [first, ...rest] = owner.split(".");
  const module = [imports(source).get(first) ?? first, ...rest].join(".");
  const guessed = rest.length ? null : guessKind(source, first);
  const unknown = imported ? [] : ["array", "table", "model", "plain"].flatMap((kind) => kinds[kind] ?? []);
  const names = Object.hasOwn(modules, module) ? modules[module] : (kinds[guessed] ?? unknown);
  return { from: context.pos - typed.length, options: [...new Set(names)].map((label) => ({ label })), validFor: WORD };
}

function inText({ state, pos }) {
  return NOT_CODE.includes(cm.syntaxTree(state).resolveInner(pos, -1).name);
}

/** From each imported name to what it stands for. */
function imports(source) {
  const found = new Map();
  for (const [, from, names] of source.matchAll(/^[ \t]*(?:from +([\w.]+) +)?import +([\w., ]+)/gm)) {
    for (const entry of names.split(",")) {
      const [name, alias] = entry.trim().split(/ +as +/);
      if (alias || !name.includes(".")) found.set(alias ?? name, from ? `${from}.${name}` : name);
    }
  }
  return found;
}

function guessKind(source, name) {
  const assignments = source.matchAll(new RegExp(String.raw`^[\w \t,]{0,80}\b${name} *= *(.*)`, "gm"));
  const values = [...assignments].map(([, value]) => value.trim());
  return GUESSES.find(([, pattern]) => values.some((value) => pattern.test(value)))?.[0];
}
