// A step's figure, with controls if it has several frames.

import { call, Refusal } from "./api.js";
import { fill, sentence } from "./dom.js";
import { gettext } from "./messages.js";

const FRAME_MS = 1600;

export async function startFigure(step) {
  const figure = step.find(".figure");
  if (!figure) return;
  const [image, controls, caption] = figure.children;
  const captions = JSON.parse(figure.dataset.captions);
  let frames;
  try {
    ({ frames } = await call("GET", `${step.state.api}/figure`));
  } catch (error) {
    caption.textContent = error instanceof Refusal ? error.message : "";
    return;
  }
  if (image.complete && !image.naturalWidth) image.src = frames[0]; // the server was busy the first time
  controls.hidden = frames.length < 2;
  if (controls.hidden) return;
  // Kept here, the pictures are there when their turn comes.
  const pictures = frames.map((src) => Object.assign(new Image(), { src }));

  const play = controls.querySelector("[data-play]");
  let current = 0;
  let timer = null;

  function show(index) {
    current = (index + frames.length) % frames.length;
    image.src = pictures[current].src;
    fill(caption, sentence(captions[current] ?? ""));
    controls.querySelector("[data-count]").textContent = gettext("%(number)s of %(total)s", { number: current + 1, total: frames.length });
    if (current === frames.length - 1) setPlaying(false);
  }

  function setPlaying(playing) {
    clearInterval(timer);
    timer = playing ? setInterval(() => show(current + 1), FRAME_MS) : null;
    play.textContent = playing ? gettext("Pause") : gettext("Play");
  }

  function move(by) {
    setPlaying(false);
    show(current + by);
  }

  show(0);
  play.addEventListener("click", () => {
    setPlaying(!timer);
    if (timer) show(current + 1);
  });
  for (const button of controls.querySelectorAll("[data-move]")) {
    button.addEventListener("click", () => move(Number(button.dataset.move)));
  }
  controls.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by) move(by);
  });
}
