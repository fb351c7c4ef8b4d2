// CodeMirror, set up for Python, holding the given lines, the learner's lines and the lines after them.

import * as cm from "../../vendor/codemirror.js";
import { LANGUAGE } from "../messages.js";
import { completion } from "./completion.js";
import { locking } from "./locking.js";
import { findStrays } from "./strays.js";

const setMark = cm.StateEffect.define();

/** One line may be marked as failing or as traced, until the text changes. */
const markedLine = cm.StateField.define({
  create: () => cm.Decoration.none,
  update(marks, { effects, docChanged }) {
    return effects.find((effect) => effect.is(setMark))?.value ?? (docChanged ? cm.Decoration.none : marks);
  },
  provide: (field) => cm.EditorView.decorations.from(field),
});

const { tags } = cm;
const highlighter = cm.tagHighlighter([
  { tag: [tags.keyword, tags.bool, tags.null], class: "tok-keyword" },
  { tag: [tags.string, tags.escape], class: "tok-string" },
  { tag: tags.number, class: "tok-number" },
  { tag: tags.comment, class: "tok-comment" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.className], class: "tok-function" },
]);

/** Left to itself, Chromium does this by adding style attributes, which the content security policy refuses. */
const typeOverSelection = cm.EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { from, to } = view.state.selection.main;
    if (inputType !== "insertText" || from === to || !data) return false;
    const typed = () => view.state.update(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    const handlers = view.state.facet(cm.EditorView.inputHandler);
    if (!handlers.some((handle) => handle(view, from, to, data, typed))) view.dispatch(typed());
    return true;
  },
});

export function createEditor(parent, { given, code, after }, onChange) {
  const [head, tail] = [given && `${given}\n`, after && `\n${after}`];
  const lock = locking(head.length, tail.length);
  const codeIn = (state) => state.sliceDoc(...lock.range(state));
  const straysIn = (state) => findStrays(codeIn(state), given);
  const strayMarks = cm.EditorView.decorations.compute(["doc"], (state) => {
    const mark = cm.Decoration.mark({ class: "stray" });
    return cm.Decoration.set(straysIn(state).map(({ from, to }) => mark.range(head.length + from, head.length + to)), true);
  });

  const doc = cm.Text.of((head + code + tail).split(/\r\n?|\n/));
  const view = new cm.EditorView({
    parent,
    doc,
    selection: { anchor: doc.length - tail.length },
    extensions: [
      cm.EditorView.cspNonce.of(document.querySelector("meta[name=style-nonce]").content),
      cm.EditorView.contentAttributes.of({
        "aria-label": parent.dataset.label,
        "aria-describedby": parent.dataset.describedBy.trim(),
        tabindex: 0,
      }),
      // The page handles these two; here they must only not break the line.
      cm.keymap.of(["Mod-Enter", "Ctrl-Enter", "Shift-Enter"].map((key) => ({ key, run: () => true }))),
      lock.extension,
      completion(),
      cm.keymap.of([...cm.closeBracketsKeymap, ...cm.defaultKeymap, ...cm.historyKeymap, cm.indentWithTab]),
      cm.python(),
      cm.indentUnit.of("    "),
      cm.indentOnInput(),
      cm.bracketMatching(),
      cm.closeBrackets(),
      cm.history(),
      cm.lineNumbers(),
      cm.highlightSpecialChars(),
      cm.syntaxHighlighting(highlighter),
      markedLine,
      typeOverSelection,
      // CodeMirror does this only if Escape had nothing else to do, such as closing the suggestions.
      cm.EditorView.domEventObservers({ keydown: ({ key }, view) => key === "Escape" && view.setTabFocusMode(2000) }),
      strayMarks,
      cm.EditorView.updateListener.of((update) => update.docChanged && onChange()),
    ],
  });

  revealCursorOnceSeen(view);

  /** Each is one step for Undo. */
  const change = (changes) => view.dispatch({ changes, annotations: cm.isolateHistory.of("full") });

  return {
    code: () => codeIn(view.state),
    focus: () => view.focus(),
    setCode(insert) {
      const [from, to] = lock.range(view.state);
      change({ from, to, insert });
    },
    /** What kinds of stray character there are, in words. */
    strays: () => new Intl.ListFormat(LANGUAGE).format(new Set(straysIn(view.state).map(({ kind }) => kind))),
    fixStrays() {
      change(straysIn(view.state).map(({ from, to, insert }) => ({ from: head.length + from, to: head.length + to, insert })));
    },
    markLine(kind, number) {
      const line = number >= 1 && view.state.doc.line(Math.min(number, view.state.doc.lines));
      const marks = line ? cm.Decoration.set(cm.Decoration.line({ class: kind }).range(line.from)) : cm.Decoration.none;
      view.dispatch({ effects: setMark.of(marks) });
      if (line) reveal(view, line.from);
    },
  };
}

/** Scrolls the editor, but not the page around it. */
function reveal(view, position) {
  const { top, bottom, height } = view.lineBlockAt(position);
  const scroller = view.scrollDOM;
  scroller.scrollTop = Math.min(top - height, Math.max(scroller.scrollTop, bottom + height - scroller.clientHeight));
}

/** CodeMirror knows the height of its lines only once it is on the screen. */
function revealCursorOnceSeen(view) {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
    observer.disconnect();
    const afterMeasuring = () => requestAnimationFrame(() => reveal(view, view.state.selection.main.head));
    view.requestMeasure({ read: () => null, write: afterMeasuring });
  });
  observer.observe(view.dom);
}
