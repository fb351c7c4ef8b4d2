// Shows what a run produced: text, warnings, tables and figures in order, and its variables.

import { el } from "../dom.js";
import { gettext, ngettext } from "../messages.js";

let variablesOpen = true;

/** Control characters, terminal escapes among them, become their visible symbols. */
export function visible(text) {
  const symbol = (character) => String.fromCharCode(0x2400 + character.charCodeAt(0));
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what this function looks for.
  return text.replaceAll("\r\n", "\n").replace(/[\x00-\x08\x0b-\x1f]/g, symbol);
}

export function textBlock(...content) {
  return el("pre.console", { tabindex: 0 }, content);
}

/** Null if there is nothing to show. */
export function showConsole({ console: pieces, figures }) {
  const blocks = [];
  for (const piece of pieces) {
    if (piece.kind === "figure") {
      const alt = gettext("Figure %(number)s drawn by the program", { number: piece.figure + 1 });
      blocks.push(el("img.picture", { src: figures[piece.figure], alt }));
    } else if (piece.kind === "table") {
      blocks.push(showGrid(piece.table), el("p.aside", tableSize(piece.table.shape ?? [0, 0])));
    } else {
      if (blocks.at(-1)?.tagName !== "PRE") blocks.push(textBlock());
      blocks.at(-1).append(el(`span.${piece.kind}`, visible(piece.text)));
    }
  }
  return blocks.length ? el("div", blocks) : null;
}

function tableSize([height, width]) {
  const rows = ngettext("%(count)s row", "%(count)s rows", height);
  const columns = ngettext("%(count)s column", "%(count)s columns", width ?? 1);
  return gettext("%(rows)s, %(columns)s", { rows, columns });
}

export function showVariables(glimpses) {
  if (!glimpses.length) return null;
  const attributes = { open: variablesOpen ? "" : undefined, ontoggle: ({ target }) => (variablesOpen = target.open) };
  return el("details.fold", attributes, el("summary", gettext("Variables")), variableList(glimpses.map((glimpse) => [glimpse])));
}

/** Each entry is a glimpse and, in a trace, the one before it: null for a variable that is new. */
export function variableList(entries) {
  return el("dl.variables", entries.map(([glimpse, before = glimpse]) => {
    const { name, type, shape, rows, text } = glimpse;
    const touched = before !== glimpse;
    const size = shape && variableSize(shape, rows);
    const facts = [type, size, touched && (before ? gettext("changed") : gettext("new"))].filter(Boolean).join(" · ");
    const value = rows ? showGrid(glimpse, before) : el(touched && before ? "span.changed" : "span", visible(text));
    return el(touched ? "div.variable.touched" : "div.variable", el("dt", el("b", name), " ", facts), el("dd", value));
  }));
}

function variableSize(shape, rows) {
  if (!rows && shape.length === 1) return ngettext("%(count)s item", "%(count)s items", shape[0]);
  const tuple = `(${shape.join(", ")}${shape.length === 1 ? "," : ""})`;
  return gettext("shape %(tuple)s", { tuple });
}

function showGrid({ name, shape, rows, index, columns }, before) {
  const [height, width] = shape?.length === 1 && !index ? [1, shape[0]] : (shape ?? []);
  const more = () => el("td.more", "…");
  const wider = width > (rows?.[0]?.length ?? width);
  const cell = (text, row, column) => el(before?.rows && before.rows[row]?.[column] !== text ? "td.changed" : "td", visible(text));
  const head = columns && el("thead", el("tr", el("td"), columns.map((label) => (label ? el("th", { scope: "col" }, label) : el("td"))), wider && more()));
  const body = (rows ?? []).map((cells, row) =>
    el("tr", index && el("th", { scope: "row" }, index[row]), cells.map((text, column) => cell(text, row, column)), wider && more()),
  );
  if (height > body.length && body.length) body.push(el("tr", [...body[0].children].map(more)));
  return el("div.grid", { tabindex: 0, role: "group", "aria-label": name || gettext("Table") }, el("table", head, el("tbody", body)));
}
