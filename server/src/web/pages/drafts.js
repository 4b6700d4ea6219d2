// Keeps the text that a student has written in the page, so that a reload or a closed tab loses nothing.

import { attempt } from "./dom.js";

const PREFIX = "ttt.draft.";
/** A lab's machine is shared, so nothing stays on it for good. */
const KEEP_MS = 7 * 24 * 60 * 60 * 1000;

/** @type {(assignment: string, student: string) => string} */
export const draftKey = (assignment, student) =>
  PREFIX + JSON.stringify([assignment, student.normalize("NFKC").toLowerCase()]);

/** @type {(key: string) => {text: string, savedAt: number} | undefined} */
const read = (key) => attempt(() => JSON.parse(localStorage.getItem(key) ?? ""));

/** @param {string} key */
export function loadDraft(key) {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  for (const old of keys.filter((one) => one.startsWith(PREFIX))) {
    if (Date.now() - (read(old)?.savedAt ?? 0) > KEEP_MS) localStorage.removeItem(old);
  }
  return read(key)?.text;
}

/**
 * Tells whether the browser has kept it.
 * @type {(key: string, text: string) => boolean}
 */
export function saveDraft(key, text) {
  const save = () => {
    localStorage.setItem(key, JSON.stringify({ text, savedAt: Date.now() }));
    return true;
  };
  return attempt(save) ?? false;
}
