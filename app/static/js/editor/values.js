// Shows glimpses of a program's values: variables as cards, and arrays and tables as grids.

import { el } from "../dom.js";
import { gettext, ngettext } from "../messages.js";

const GAP = null;

/** Control characters, terminal escapes among them, become their visible symbols. */
export function visible(text) {
  const symbol = (character) => String.fromCharCode(0x2400 + character.charCodeAt(0));
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what this function looks for.
  return text.replaceAll("\r\n", "\n").replace(/[\x00-\x08\x0b-\x1f]/g, symbol);
}

/** Each entry has a `glimpse`. In a trace it may have a `status` too: "new", "changed" or "notCompared". */
export function variableList(entries) {
  const words = { new: gettext("new"), changed: gettext("changed"), notCompared: gettext("too large to compare at this step") };
  return el("dl.variables", entries.map(({ glimpse, status }) => {
    const { name, type, shape, rows } = glimpse;
    const facts = [type, shape && variableSize(shape, rows), words[status]].filter(Boolean).join(" · ");
    const value = rows ? showGrid(glimpse, status === "changed") : showText(glimpse, status === "changed");
    const isTouched = status === "new" || status === "changed";
    return el(isTouched ? "div.variable.touched" : "div.variable", el("dt", el("b", name), " ", facts), el("dd", value));
  }));
}

function variableSize(shape, rows) {
  if (!rows && shape.length === 1) return ngettext("%(count)s item", "%(count)s items", shape[0]);
  const tuple = `(${shape.join(", ")}${shape.length === 1 ? "," : ""})`;
  return gettext("shape %(tuple)s", { tuple });
}

function showText({ text, changed_parts: parts }, hasChanged) {
  if (!hasChanged || !parts.length) return el(hasChanged ? "span.changed" : "span", visible(text));
  const items = parts.map(([path, part]) => el("li", visible(path), " ", el("span.changed", visible(part))));
  return [visible(text), el("ul.changed-parts", items)];
}

/** An array's rows and columns are numbered once some are skipped, since they can then no longer be counted. */
export function showGrid(glimpse, hasChanged = false) {
  const { name, shape, rows, row_numbers: rowNumbers, column_numbers: columnNumbers } = glimpse;
  const sizes = shape?.length === 1 && glimpse.columns ? [shape[0], 1] : (shape ?? []);
  const rowPlaces = withGaps(rowNumbers, sizes.slice(0, -1).reduce((product, size) => product * size, 1));
  const columnPlaces = withGaps(columnNumbers, sizes.at(-1));
  const rowLabels = glimpse.index ?? numbersIfSkipping(rowNumbers);
  const columnLabels = glimpse.columns ?? numbersIfSkipping(columnNumbers);
  const changed = new Set(hasChanged ? glimpse.changed_cells.map(String) : []);

  const more = () => el("td.more", "…");
  const heading = (scope, label) => (label ? el("th", { scope }, visible(label)) : el("td"));
  const cell = (row, column) => el(changed.has(`${row},${column}`) ? "td.changed" : "td", visible(rows?.[row]?.[column] ?? ""));
  const line = (first, show) => el("tr", rowLabels && first, columnPlaces.map((column) => (column === GAP ? more() : show(column))));
  const head = columnLabels && el("thead", line(el("td"), (column) => heading("col", columnLabels[column])));
  const body = rowPlaces.map((row) => (row === GAP ? line(more(), more) : line(heading("row", rowLabels?.[row]), (column) => cell(row, column))));
  return el("div.grid", { tabindex: 0, role: "group", "aria-label": name || gettext("Table") }, el("table", head, el("tbody", body)));
}

/** The places of `numbers`, with a gap wherever some of the `total` are left out. */
function withGaps(numbers, total) {
  const places = numbers.flatMap((number, place) => (number === (numbers[place - 1] ?? -1) + 1 ? [place] : [GAP, place]));
  return (numbers.at(-1) ?? -1) + 1 < total ? [...places, GAP] : places;
}

function numbersIfSkipping(numbers) {
  return numbers.some((number, place) => number !== place) ? numbers.map(String) : null;
}
