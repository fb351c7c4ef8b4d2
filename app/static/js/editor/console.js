// Shows what a run produced: text, warnings, tables and figures in order, and its variables.

import { el } from "../dom.js";
import { gettext, ngettext } from "../messages.js";
import { showGrid, variableList, visible } from "./values.js";

let variablesOpen = true;

export function textBlock(...content) {
  return el("pre.console", { tabindex: 0 }, content);
}

/** Null if there is nothing to show. */
export function showConsole({ console: pieces, figures }) {
  const blocks = [];
  for (const piece of pieces) {
    if (piece.kind === "figure") {
      blocks.push(showFigure(figures, piece.figure));
    } else if (piece.kind === "table") {
      blocks.push(showGrid(piece.table), el("p.aside", tableSize(piece.table.shape ?? [0, 0])));
    } else {
      if (blocks.at(-1)?.tagName !== "PRE") blocks.push(textBlock());
      blocks.at(-1).append(el(`span.${piece.kind}`, visible(piece.text)));
    }
  }
  return blocks.length ? el("div", blocks) : null;
}

export function showFigure(figures, index) {
  return el("img.picture", { src: figures[index], alt: gettext("Figure %(number)s drawn by the program", { number: index + 1 }) });
}

function tableSize([height, width]) {
  const rows = ngettext("%(count)s row", "%(count)s rows", height);
  const columns = ngettext("%(count)s column", "%(count)s columns", width ?? 1);
  return gettext("%(rows)s, %(columns)s", { rows, columns });
}

export function showVariables(glimpses) {
  if (!glimpses.length) return null;
  const attributes = { open: variablesOpen ? "" : undefined, ontoggle: ({ target }) => (variablesOpen = target.open) };
  return el("details.fold", attributes, el("summary", gettext("Variables")), variableList(glimpses.map((glimpse) => ({ glimpse }))));
}
