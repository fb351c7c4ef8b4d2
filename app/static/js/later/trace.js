// Steps back and forth through a recorded run.

import { button, el, fill, labelled, sentence } from "../dom.js";
import { showFigure, textBlock } from "../editor/console.js";
import { variableList, visible } from "../editor/values.js";
import { gettext } from "../messages.js";

export function showTrace(parent, { frames, glimpses, stdout, figures, message, full }, editor) {
  const output = new TextEncoder().encode(stdout);
  const slider = el("input", { type: "range", min: 0, max: frames.length - 1, value: 0, "aria-label": gettext("Step of the run") });
  const status = el("p", { role: "status" });
  const state = el("div.trace");
  const pictures = figures.map((_, index) => showFigure(figures, index));

  /** The steps up to `index` that have the same variables, newest first: for locals, those of the same call. */
  function history(index, scope) {
    return frames.slice(0, index + 1).filter((frame) => scope === "globals" || frame.call === frames[index].call).reverse();
  }

  /** Those that changed last come first, so that what the program is working on stays in view. */
  function variables(index, scope) {
    const steps = history(index, scope);
    const [frame, before] = steps;
    const namesBefore = new Set(before?.[scope].map((number) => glimpses[number].name));
    const entries = frame[scope].map((number) => {
      const glimpse = glimpses[number];
      const lacking = steps.findIndex((step) => !step[scope].includes(number));
      const change = lacking === 1 && (namesBefore.has(glimpse.name) ? "changed" : "new");
      const status = change || (frame.not_compared.includes(number) && "notCompared");
      return { glimpse, status, age: lacking < 0 ? steps.length : lacking };
    });
    return entries.length > 0 && variableList(entries.reverse().sort((a, b) => a.age - b.age));
  }

  /** Figures that the program left open are drawn when it ends. */
  function figureCount(index) {
    return index === frames.length - 1 && !full ? figures.length : (frames[index]?.figures ?? 0);
  }

  function show() {
    const index = slider.valueAsNumber;
    const frame = frames[index];
    const isLast = index === frames.length - 1;
    const names = frame.stack.map((call) => (call.function === "<module>" ? gettext("main program") : `${call.function}()`));
    const [number, total, line, name] = [index + 1, frames.length, frame.line, names.at(-1)];
    status.textContent = {
      line: gettext("Step %(number)s of %(total)s: line %(line)s runs next.", { number, total, line }),
      return: gettext("Step %(number)s of %(total)s: %(name)s returns on line %(line)s.", { number, total, name, line }),
      yield: gettext("Step %(number)s of %(total)s: %(name)s yields on line %(line)s.", { number, total, name, line }),
      pause: gettext("Step %(number)s of %(total)s: %(name)s waits on line %(line)s.", { number, total, name, line }),
      raise: gettext("Step %(number)s of %(total)s: %(name)s raises an exception on line %(line)s.", { number, total, name, line }),
      end: message
        ? gettext("Step %(number)s of %(total)s: the program has stopped.", { number, total })
        : gettext("Step %(number)s of %(total)s: the program has finished.", { number, total }),
    }[frame.event];
    slider.setAttribute("aria-valuetext", status.textContent);
    const isFailing = frame.event === "raise" || (isLast && message && !full);
    editor.markLine(isFailing ? "failing" : "traced", frame.event === "end" && !message ? null : frame.line);

    const [locals, globals] = [variables(index, "locals"), variables(index, "globals")];
    const drawn = figureCount(index) > 0 && labelled(gettext("Figures so far"), pictures.slice(0, figureCount(index)).reverse());
    const hasNewFigure = figureCount(index) > figureCount(index - 1);
    const printed = new TextDecoder().decode(output.subarray(0, frame.printed));
    const calls = frame.stack.map((call, depth) => gettext("%(name)s, line %(line)s", { name: names[depth], line: call.line }));
    fill(
      state,
      message && (isLast || full) && el("p.notice.warn", el("span", sentence(message))),
      frame.raised && el("p.notice.bad", el("code", visible(frame.raised))),
      hasNewFigure && drawn,
      names.length > 1 && labelled(gettext("Calls"), el("p", calls.join(" → "))),
      printed && labelled(gettext("Output so far"), textBlock(visible(printed))),
      locals && labelled(gettext("Variables in %(name)s", { name }), locals),
      globals && labelled(gettext("Variables"), globals),
      !hasNewFigure && drawn,
    );
    for (const grid of state.querySelectorAll(".grid")) scrollToChange(grid);
  }

  function move(by) {
    slider.value = slider.valueAsNumber + by;
    show();
  }

  function close() {
    editor.markLine("traced", null);
    fill(parent);
    editor.focus();
  }

  slider.addEventListener("input", show);
  const controls = el("div.row", button(gettext("Back"), () => move(-1)), slider, button(gettext("Forward"), () => move(1)), button(gettext("Close"), close));
  fill(parent, el("div.trace-bar", controls, status), state);
  show();
  slider.focus();
}

/** A grid that is wider than the pane scrolls sideways, and its first changed cell must not be out of sight. */
function scrollToChange(grid) {
  const cell = grid.querySelector(".changed")?.getBoundingClientRect();
  const box = grid.getBoundingClientRect();
  if (cell && cell.right > box.right) grid.scrollLeft = cell.left - box.left - (box.width - cell.width) / 2;
}
