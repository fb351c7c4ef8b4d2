import { startWorkspace } from "../editor/workspace.js";
import { markDone } from "./read.js";

export function start(step) {
  const workspace = startWorkspace(step, (reply) => {
    step.setLeadsOn(reply.ending === "finished");
    markDone(step);
  });
  const { run, editor } = workspace;
  return { answer: editor.code, run, focus: editor.focus, beforeLeaving: () => markDone(step) };
}
