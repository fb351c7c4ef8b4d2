import { el } from "../dom.js";
import { markParts, startQuiz } from "../quiz.js";

export function start(step) {
  const template = step.find(".template");
  const gaps = [...template.querySelectorAll("input")];

  return startQuiz(step, {
    read: () => (gaps.some((gap) => gap.value.trim()) ? gaps.map((gap) => gap.value) : null),
    write(answer) {
      for (const [index, gap] of gaps.entries()) gap.value = answer[index] ?? "";
    },
    mark: (reply) => markParts(step, reply),
    showAnswer(answer) {
      const filled = template.cloneNode(true);
      for (const [index, part] of filled.querySelectorAll(".part").entries()) {
        part.replaceWith(el("strong", el("u", answer[index])));
      }
      return filled;
    },
  });
}
