import { el, fill, rendered } from "../dom.js";
import { startQuiz } from "../quiz.js";

export function start(step) {
  const options = [...step.element.querySelectorAll(".option")].map((element) => {
    const input = element.querySelector("input");
    return { input, text: JSON.parse(input.value), why: element.querySelector(".why") };
  });
  const among = (texts) => options.filter(({ text }) => texts.includes(text));

  return startQuiz(step, {
    read() {
      const chosen = options.filter(({ input }) => input.checked).map(({ text }) => text);
      return chosen.length ? chosen : null;
    },
    write(answer) {
      for (const { input } of among(answer)) input.checked = true;
    },
    mark({ whys }) {
      for (const { text, why } of options) {
        const html = whys.find(({ option }) => option === text)?.html;
        why.hidden = !html;
        fill(why, html && rendered(html));
      }
    },
    showAnswer: (answer) => el("ul", among(answer).map(({ input }) => el("li", input.nextElementSibling.cloneNode(true)))),
  });
}
