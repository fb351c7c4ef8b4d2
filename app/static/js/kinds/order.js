import { el } from "../dom.js";
import { gettext } from "../messages.js";
import { startQuiz } from "../quiz.js";

export function start(step) {
  const list = step.find(".lines");
  const textOf = (item) => JSON.parse(item.dataset.line);

  /** The others move around the item, which so keeps the focus. */
  function move(item, by) {
    const neighbour = by < 0 ? item.previousElementSibling : item.nextElementSibling;
    if (!neighbour) return;
    if (by < 0) item.after(neighbour);
    else item.before(neighbour);
    const place = [...list.children].indexOf(item) + 1;
    step.find("[data-moved]").textContent = gettext("Now line %(number)s of %(total)s.", { number: place, total: list.children.length });
    list.dispatchEvent(new Event("input", { bubbles: true }));
  }

  list.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-move]");
    if (button) move(button.closest("li"), Number(button.dataset.move));
  });
  list.addEventListener("keydown", (event) => {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    move(event.target.closest("li"), by);
  });
  list.addEventListener("dragstart", ({ target }) => target.closest?.("li").classList.add("dragged"));
  list.addEventListener("dragend", () => list.querySelector(".dragged")?.classList.remove("dragged"));
  list.addEventListener("dragover", (event) => {
    const items = [...list.children];
    const [dragged, over] = [list.querySelector(".dragged"), event.target.closest("li")];
    if (!dragged || !over) return;
    event.preventDefault();
    const distance = items.indexOf(over) - items.indexOf(dragged);
    for (let moves = Math.abs(distance); moves > 0; moves--) move(dragged, Math.sign(distance));
  });

  return startQuiz(step, {
    read: () => [...list.children].map(textOf),
    write(answer) {
      const waiting = [...list.children];
      for (const text of answer) {
        const index = waiting.findIndex((item) => textOf(item) === text);
        if (index >= 0) list.append(...waiting.splice(index, 1));
      }
    },
    showAnswer: (answer) => el("pre", { tabindex: 0 }, answer.join("\n")),
  });
}
