// Small comforts on the teacher's forms, all of which work without them.

const zone = document.querySelector("[data-guess-zone]");
if (zone) zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;

document.querySelector("[data-select]")?.addEventListener("focus", ({ target }) => target.select());
document.querySelector("[data-print]")?.addEventListener("click", () => print());

for (const button of document.querySelectorAll("[data-answer-rest]")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    for (const question of document.querySelectorAll("[data-match]")) {
      if (question.querySelector(":checked")) continue;
      question.querySelector(`[value="${button.dataset.answerRest}"]`).checked = true;
    }
  });
}

// A second click on "Enrol" would replace the page of links that the first one brings.
addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" || event.defaultPrevented) return;
  if (form.dataset.sent) event.preventDefault();
  form.dataset.sent = "yes";
  setTimeout(() => delete form.dataset.sent, 5000);
});
