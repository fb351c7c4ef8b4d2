// Refuses JavaScript that the oldest supported browsers lack. Biome does the same for CSS, by the rules in biome.json.

import compat from "eslint-plugin-compat";
import es from "eslint-plugin-es-x";

const OLDEST_BROWSERS = ["chrome 111", "firefox 121", "safari 16.2", "ios_saf 16.2"];

export default [
  // The language. These browsers have all of ES2022 but the two rules below, and of later editions `findLast`.
  es.configs["flat/restrict-to-es2022"],
  {
    rules: {
      "es-x/no-class-static-block": "error",
      "es-x/no-regexp-lookbehind-assertions": "error",
      "es-x/no-array-prototype-findlast-findlastindex": "off",
    },
  },
  {
    files: ["app/static/js/**/*.js"],
    plugins: { compat },
    // Without types, a method can be told only by its name. Iterators' methods have the names of arrays' methods.
    settings: { "es-x": { aggressive: true }, browsers: OLDEST_BROWSERS },
    rules: {
      "compat/compat": "error",
      ...Object.fromEntries(
        Object.keys(es.rules)
          .filter((rule) => rule.startsWith("no-iterator-prototype-"))
          .map((rule) => [`es-x/${rule}`, ["error", { aggressive: false }]]),
      ),
    },
  },
  // CodeMirror looks for newer features before it uses them.
  { files: ["app/static/vendor/*.js"], rules: { "es-x/no-intl-segmenter": "off" } },
];
