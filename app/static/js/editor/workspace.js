// An editor with its tools, its box for input and the pane that shows results.

import { button, el, fill } from "../dom.js";
import { gettext } from "../messages.js";
import { recall, remember } from "../unchecked.js";
import { showConsole, showVariables } from "./console.js";
import { Draft } from "./draft.js";
import { createEditor } from "./editor.js";
import { startVersions } from "./versions.js";

export function startWorkspace(step, onRun) {
  const { state } = step;
  const details = step.find("[data-details]");
  const stdin = step.find("[data-stdin] textarea");
  const [strayNotice, conflictNotice] = [el("div"), el("div")];
  step.find("[data-editor-notices]").append(strayNotice, conflictNotice);

  const draft = new Draft(step, {
    onStatus: (text) => (step.find("[data-saved]").textContent = text),
    onConflict: (theirs) => versions.offerChoice(theirs),
  });
  const editor = createEditor(step.find("[data-editor]"), { ...state, code: draft.code }, () => {
    draft.changed(editor.code());
    step.edited();
    if (details.querySelector(".trace")) fill(details, el("p.placeholder", gettext("The code has changed since it was traced.")));
    followCode();
  });
  const versions = startVersions(step, draft, editor, conflictNotice);

  function followCode() {
    stdin.parentElement.hidden = !state.stdin && !/\binput\s*\(|\bstdin\b/.test(state.given + editor.code());
    const fix = () => {
      editor.fixStrays();
      editor.focus();
    };
    const strays = editor.strays();
    if (strays === strayNotice.dataset.strays) return;
    strayNotice.dataset.strays = strays;
    const warning = gettext("Python cannot read the marked %(characters)s.", { characters: strays });
    fill(strayNotice, strays && el("p.notice.warn", warning, button(gettext("Fix them"), fix)));
  }

  /** `code` is what was sent: its line numbers hold only while the editor still has it. */
  function show(code, error, ...content) {
    editor.markLine("failing", code === editor.code() ? error?.line : null);
    fill(details, content);
    details.parentElement.scrollTop = 0;
    step.revealVerdict();
  }

  async function run() {
    const code = editor.code();
    const reply = await step.run("run", { code, stdin: stdin.value, variables: true }, gettext("Running…"));
    if (!reply) return;
    if (reply.message) step.say("failed", gettext("Stopped."), reply.message);
    else step.announce(gettext("Finished. %(output)s", { output: reply.stdout.slice(0, 200) }));
    const nothing = !reply.message && el("p.placeholder", gettext("The program finished, and printed nothing."));
    show(code, reply.error, showConsole(reply) ?? nothing, showVariables(reply.variables));
    if (code === editor.code()) onRun?.(reply);
  }

  async function trace() {
    const code = editor.code();
    const reply = await step.run("trace", { code, stdin: stdin.value }, gettext("Tracing…"));
    if (!reply) return;
    // A browser does not try a failed import again, so this one waits until the server has answered.
    const { showTrace } = await import("../later/trace.js");
    if (code !== editor.code()) return step.say("neutral", "", gettext("The code changed while it was being traced."));
    if (!reply.frames.length) {
      step.say("failed", gettext("Stopped."), reply.message ?? gettext("There is nothing to step through."));
      return show(code, reply.error, showConsole(reply));
    }
    step.announce("");
    show(code, null);
    showTrace(details, reply, editor);
  }

  stdin.value = recall(step, state.stdin);
  stdin.addEventListener("input", () => remember(step, stdin.value, state.stdin));
  followCode();
  step.find("[data-run]").addEventListener("click", run);
  step.find("[data-trace]").addEventListener("click", trace);
  return { editor, run, show };
}
