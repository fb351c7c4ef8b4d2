// Shows a check's cases: the one that matters in full, with its output beside the expected text.

import { el, labelled, sentence } from "../dom.js";
import { gettext } from "../messages.js";
import { showConsole, textBlock } from "./console.js";
import { visible } from "./values.js";

const UNSEEN_SPACE = /( +|[\t\u00a0\u2000-\u200d\u202f\ufeff])/;

export function showCases(cases) {
  const shown = cases.findLast(({ hidden }) => !hidden);
  return [shown && showCase(shown), (cases.length > 1 || !shown) && el("ul.cases", cases.map(summary))];
}

function summary({ passed, hidden, note }, index) {
  return el("li", `${passed ? "✓" : "✕"} ${outcome(passed, hidden, index + 1)} `, sentence(note));
}

function outcome(passed, hidden, number) {
  if (hidden) return passed ? gettext("Hidden case %(number)s passed.", { number }) : gettext("Hidden case %(number)s failed.", { number });
  return passed ? gettext("Case %(number)s passed.", { number }) : gettext("Case %(number)s failed.", { number });
}

function showCase(run) {
  const input = run.stdin && el("div.case-input", el("p.label", gettext("Input")), textBlock(visible(run.stdin)));
  const output = showConsole(run);
  if (run.diff) {
    // The diff holds only what was compared.
    const more = run.console.some(({ kind }) => kind !== "text") && labelled(gettext("All that your program showed"), output);
    return [input, showDiff(run.diff), more];
  }
  const expected = run.expected && labelled(gettext("Expected"), textBlock(visible(run.expected)));
  const own = output && labelled(gettext("Your output"), output);
  return [input, run.passed ? el("div.side-by-side", own, expected) : [own, expected]];
}

function showDiff({ rows, first, more }) {
  const head = el("tr", el("th", { scope: "col" }, gettext("Your output")), el("th", { scope: "col" }, gettext("Expected")));
  const body = rows.map(({ printed, expected, same }, index) => {
    const flag = index === first && el("span.unseen", gettext("First difference:"), " ");
    return el(`tr${same ? "" : ".differs"}${flag ? ".first" : ""}`, cell(printed, same, flag), cell(expected, same));
  });
  return el("div", el("table.diff", el("thead", head), el("tbody", body)), more && el("p.aside", gettext("More lines follow.")));
}

function cell(line, same, flag) {
  if (!line) return el("td", flag, el("span.absent", gettext("no line")));
  if (same) return el("td", { "data-line": line.number }, visible(line.text));
  const characters = [...line.text];
  const [before, marked, after] = [[0, line.mark[0]], line.mark, [line.mark[1]]].map((span) => spaced(characters.slice(...span).join("")));
  const content = line.text ? [before, el("mark", marked), after] : el("span.absent", gettext("empty line"));
  return el("td", { "data-line": line.number }, flag, content);
}

/** Spaces get a dot behind them, so the text can still be copied. Other white space is spelt out. */
function spaced(text) {
  return visible(text).split(UNSEEN_SPACE).map((part, index) => {
    if (index % 2 === 0) return part;
    return part.startsWith(" ") ? el("span.space", part) : part === "\t" ? "⇥" : `\\u${part.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}
