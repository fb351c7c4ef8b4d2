import { el, rendered } from "../dom.js";
import { showCases } from "../editor/cases.js";
import { startWorkspace } from "../editor/workspace.js";

export function start(step) {
  const { editor, run, show } = startWorkspace(step);

  async function check() {
    const code = editor.code();
    const reply = await step.check("code", code);
    if (reply) show(code, reply.cases.at(-1)?.error, showCases(reply.cases));
    return reply;
  }

  step.find("[data-check]").addEventListener("click", check);
  return {
    answer: editor.code,
    unanswered: step.state.starter,
    check,
    run,
    focus: editor.focus,
    showSolution: ({ solution_html }) => el("pre", { tabindex: 0 }, el("code", rendered(solution_html))),
  };
}
