// Steps back and forth through a recorded run.

import { button, el, fill, labelled, sentence } from "../dom.js";
import { textBlock, variableList, visible } from "../editor/console.js";
import { gettext } from "../messages.js";

export function showTrace(parent, { frames, glimpses, stdout, message, full }, editor) {
  const output = new TextEncoder().encode(stdout);
  const slider = el("input", { type: "range", min: 0, max: frames.length - 1, value: 0, "aria-label": gettext("Step of the run") });
  const status = el("p", { role: "status" });
  const state = el("div.trace");

  /** The step at which a variable took its present value. */
  function since(index, scope, number) {
    while (frames[index - 1]?.[scope].includes(number)) index -= 1;
    return index;
  }

  /** Those that changed last come first, so that what the program is working on stays in view. */
  function variables(index, before, scope) {
    const earlier = new Map(before?.[scope].map((number) => [glimpses[number].name, glimpses[number]]));
    const changedAt = new Map(frames[index][scope].map((number) => [number, since(index, scope, number)]));
    const newestFirst = [...changedAt.keys()].reverse().sort((a, b) => changedAt.get(b) - changedAt.get(a));
    const entries = newestFirst.map((number) => {
      const glimpse = glimpses[number];
      return [glimpse, before ? (earlier.get(glimpse.name) ?? null) : glimpse];
    });
    return entries.length > 0 && variableList(entries);
  }

  function show() {
    const index = slider.valueAsNumber;
    const [frame, before] = [frames[index], frames[index - 1]];
    const isLast = index === frames.length - 1;
    const names = frame.stack.map((call) => (call.function === "<module>" ? gettext("main program") : `${call.function}()`));
    const [number, total, line, name] = [index + 1, frames.length, frame.line, names.at(-1)];
    status.textContent = {
      line: gettext("Step %(number)s of %(total)s: line %(line)s runs next.", { number, total, line }),
      return: gettext("Step %(number)s of %(total)s: %(name)s returns on line %(line)s.", { number, total, name, line }),
      end: message
        ? gettext("Step %(number)s of %(total)s: the program has stopped.", { number, total })
        : gettext("Step %(number)s of %(total)s: the program has finished.", { number, total }),
    }[frame.event];
    slider.setAttribute("aria-valuetext", status.textContent);
    editor.markLine(isLast && message && !full ? "failing" : "traced", frame.event === "end" && !message ? null : frame.line);

    const sameCall = before?.stack.length === frame.stack.length ? before : undefined;
    const [locals, globals] = [variables(index, sameCall, "locals"), variables(index, before, "globals")];
    const printed = new TextDecoder().decode(output.subarray(0, frame.printed));
    const calls = frame.stack.map((call, depth) => gettext("%(name)s, line %(line)s", { name: names[depth], line: call.line }));
    fill(
      state,
      message && (isLast || full) && el("p.notice.warn", el("span", sentence(message))),
      names.length > 1 && labelled(gettext("Calls"), el("p", calls.join(" → "))),
      printed && labelled(gettext("Output so far"), textBlock(visible(printed))),
      locals && labelled(gettext("Variables in %(name)s", { name }), locals),
      globals && labelled(gettext("Variables"), globals),
    );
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
