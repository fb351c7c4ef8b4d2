// Finds what pasting brings into code and Python cannot read. The contents of strings and comments are left alone.

import { gettext } from "../messages.js";

const TOKEN = new RegExp(
  [
    "#.*",
    String.raw`"""(?:\\[^]|[^\\])*?(?:"""|$(?![^]))`,
    String.raw`'''(?:\\[^]|[^\\])*?(?:'''|$(?![^]))`,
    String.raw`"(?:\\[^]|[^\\"\n])*"`,
    String.raw`'(?:\\[^]|[^\\'\n])*'`,
    // A string with a curly quote at either end. An apostrophe between letters does not close one.
    `(?<double>["“”„].{0,500}?["“”])`,
    String.raw`(?<single>['‘’].{0,500}?['‘’](?!\p{L}))`,
    String.raw`(?<indent>^ *\t[ \t]*)`,
    String.raw`(?<other>[“”„‘’\u00a0\u2002-\u200d\u202f\u2060\ufeff\u2212\u2013])`,
  ].join("|"),
  "gmu",
);

const REPLACEMENTS = [
  [/[“”„]/, '"', gettext("curly quotes")],
  [/[‘’]/, "'", gettext("curly quotes")],
  [/[\u2212\u2013]/, "-", gettext("long dashes")],
  [/[\u200b-\u200d\u2060\ufeff]/, "", gettext("invisible characters")],
  [/[\u00a0\u2002-\u200a\u202f]/, " ", gettext("no-break spaces")],
];

/** Each stray has its place in `code`, its replacement, and its kind in words. */
export function findStrays(code, given) {
  const strays = [];
  const addCharacter = (from) => {
    const [, insert, kind] = REPLACEMENTS.find(([pattern]) => pattern.test(code[from])) ?? [];
    if (kind) strays.push({ from, to: from + 1, insert, kind });
  };
  const spacesIndent = /^\t* +\S|^ +\t/m.test(`${given}\n${code}`);
  for (const { 0: text, index, groups } of code.matchAll(TOKEN)) {
    if (groups.double || groups.single) [index, index + text.length - 1].forEach(addCharacter);
    if (groups.other) addCharacter(index);
    if (groups.indent && spacesIndent) {
      const width = [...text].reduce((column, character) => column + (character === "\t" ? 4 - (column % 4) : 1), 0);
      strays.push({ from: index, to: index + text.length, insert: " ".repeat(width), kind: gettext("tabs among spaces") });
    }
  }
  return strays;
}
