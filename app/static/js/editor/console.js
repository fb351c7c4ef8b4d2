// Shows what a run produced: text, warnings, tables and figures in order, and its variables.

import { counted, el } from "../dom.js";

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
      blocks.push(el("img.picture", { src: figures[piece.figure], alt: `Figure ${piece.figure + 1} drawn by the program` }));
    } else if (piece.kind === "table") {
      const [rows, columns] = piece.table.shape ?? [0, 0];
      blocks.push(showGrid(piece.table), el("p.aside", `${counted(rows, "row")}, ${counted(columns ?? 1, "column")}`));
    } else {
      if (blocks.at(-1)?.tagName !== "PRE") blocks.push(textBlock());
      blocks.at(-1).append(el(`span.${piece.kind}`, visible(piece.text)));
    }
  }
  return blocks.length ? el("div", blocks) : null;
}

export function showVariables(glimpses) {
  if (!glimpses.length) return null;
  const attributes = { open: variablesOpen ? "" : undefined, ontoggle: ({ target }) => (variablesOpen = target.open) };
  return el("details.fold", attributes, el("summary", "Variables"), variableList(glimpses.map((glimpse) => [glimpse])));
}

/** Each entry is a glimpse and, in a trace, the one before it: null for a variable that is new. */
export function variableList(entries) {
  return el("dl.variables", entries.map(([glimpse, before = glimpse]) => {
    const { name, type, shape, rows, text } = glimpse;
    const touched = before !== glimpse;
    const size = shape && (rows || shape.length > 1 ? `shape (${shape.join(", ")}${shape.length === 1 ? "," : ""})` : counted(shape[0], "item"));
    const facts = [type, size, touched && (before ? "changed" : "new")].filter(Boolean).join(" · ");
    const value = rows ? showGrid(glimpse, before) : el(touched && before ? "span.changed" : "span", visible(text));
    return el(touched ? "div.variable.touched" : "div.variable", el("dt", el("b", name), " ", facts), el("dd", value));
  }));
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
  return el("div.grid", { tabindex: 0, role: "group", "aria-label": name || "Table" }, el("table", head, el("tbody", body)));
}
