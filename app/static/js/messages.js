// Messages are whole sentences with named parameters, written `%(name)s`. A percent sign is `%%`.
// Babel's extractor finds a text only if it is written out in the call, and misses a call among another's arguments.

export const LANGUAGE = document.documentElement.lang;

export function gettext(text, parameters = {}) {
  return text.replace(/%%|%\((\w+)\)s/g, (_match, name) => (name ? parameters[name] : "%"));
}

/** The count is the parameter `%(count)s`, which gets separators between its thousands. */
export function ngettext(singular, plural, count, parameters = {}) {
  return gettext(count === 1 ? singular : plural, { ...parameters, count: count.toLocaleString(LANGUAGE) });
}
