// The lesson page: starts each step, and holds the keys and links that lead through them.

import { el, MOD } from "./dom.js";
import { startFigure } from "./figure.js";
import { startHelp } from "./help.js";
import { startLab } from "./lab.js";
import { gettext } from "./messages.js";
import { Step } from "./step.js";
import { saveAll } from "./unsaved.js";

const isLab = document.body.classList.contains("lab");
const next = document.querySelector(".onward [rel=next]");
const steps = [...document.querySelectorAll(".step")].map((element) => new Step(element, showProgress));
const lab = isLab && startLab(steps);

function showProgress(step) {
  const dot = document.querySelector(`[data-step="${CSS.escape(step.element.id)}"]`);
  if (step.passed && !dot.classList.contains("done")) dot.classList.add("done", "just-done");
  if (isLab) {
    lab.showTotals();
  } else {
    // One button at a time is the obvious one.
    next.classList.toggle("primary", step.leadsOn || step.state.attempts_left === 0);
    step.find(".actions > :last-child, .quiz [data-check]")?.classList.toggle("primary", !step.leadsOn);
  }
}

async function goTo(link) {
  await Promise.all([saveAll(), link === next && !isLab && steps[0].kind.beforeLeaving?.()]);
  location.assign(link.href);
}

function leadOn(step) {
  const following = steps.slice(steps.indexOf(step) + 1).find((other) => other.kind.focus);
  if (!following) return isLab ? next.focus() : goTo(next);
  following.element.scrollIntoView();
  following.kind.focus();
}

function onKey(event) {
  const step = steps.find((each) => each.element.contains(event.target)) ?? (isLab ? null : steps[0]);
  if (event.key !== "Enter" || event.repeat || event.isComposing || !step || event.target.closest("dialog")) return;
  if (event.ctrlKey || event.metaKey) {
    event.preventDefault();
    if (step.leadsOn || step.state.attempts_left === 0) leadOn(step);
    else (step.kind.check ?? step.kind.run)();
  } else if (event.shiftKey && step.kind.run && !event.target.closest("a")) {
    event.preventDefault();
    step.kind.run();
  }
}

/** The next page may show this page's code, so it is saved first. */
function onClick(event) {
  const link = event.target.closest("a[href^='/']:not([href*='#'])");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  goTo(link);
}

for (const key of document.querySelectorAll(".button kbd")) key.textContent = key.textContent.replace(gettext("Ctrl"), MOD);
for (const wide of document.querySelectorAll(".prose > table, .prose math[display=block]")) {
  if (Math.max(wide.scrollWidth, wide.offsetWidth ?? 0) <= wide.parentElement.clientWidth) continue;
  const box = el("div.scrolls", { tabindex: 0 });
  wide.replaceWith(box);
  box.append(wide);
}
await Promise.all(
  steps.map(async (step) => {
    step.kind = (await import(`./kinds/${step.state.kind}.js`)).start(step);
    startHelp(step);
    startFigure(step);
    showProgress(step);
  }),
);
addEventListener("keydown", onKey);
addEventListener("click", onClick);
// The editors above a linked step have only now got their height.
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") document.querySelector(".step:target")?.scrollIntoView();
if (!isLab && matchMedia("(min-width: 60rem) and (pointer: fine)").matches && steps[0].kind.run) steps[0].kind.focus();
document.body.dataset.ready = "";
