// Draws a check: a line for each function, and the next thing to mend with its boards.

import { byId, make, setText } from "./dom.js";

/** @import { Diagram, Feedback, PartLine } from "./types.js" */

/** @type {Record<string, string>} */
const SIGNS = { done: "✓", partly: "◐", failed: "✗", "not-written": "·" };

/**
 * The student may be far down, at their text, so this is brought into view.
 * @param {string} words
 */
export function showProgress(words) {
  setText("progress", words);
  byId("feedback").classList.add("old");
  byId("progress").scrollIntoView({ block: "nearest" });
}

/** @param {PartLine} part */
function partLine({ name, state, words }) {
  const sign = make("i", "", SIGNS[state ?? "not-written"]);
  sign.setAttribute("aria-hidden", "true");
  return make("li", state ?? "", sign, make("code", "", name), " ", make("span", "", words));
}

/** @param {Diagram} diagram */
function drawDiagram({ caption, cells, first }) {
  const rows = [0, 1, 2].map((row) => {
    const squares = cells.slice(3 * row, 3 * row + 3).map((cell) => make("span", "square", cell));
    return first === null ? squares : [make("small", "", String(first + row)), ...squares];
  });
  const numbers = first === null ? [] : ["", first, first + 1, first + 2];
  const head = numbers.map((number) => make("small", "", String(number)));
  const grid = make("div", first === null ? "" : "numbered", ...head, ...rows.flat());
  return make("figure", "", make("figcaption", "", caption), grid);
}

/** @param {string[]} names */
export function drawUnchecked(names) {
  byId("parts").replaceChildren(...names.map((name) => partLine({ name, state: null, words: "" })));
  byId("feedback").classList.remove("old");
  setText("progress", "Send your code to see its report.");
  for (const id of ["next-step", "ai-note", "report"]) setText(id, "");
  byId("report-part").hidden = true;
}

/** @type {(feedback: Feedback, file: string) => void} */
export function drawFeedback(feedback, file) {
  const time = new Date().toLocaleTimeString();
  setText("progress", `${feedback.score || "No score"} (${file}, ${time})`);
  byId("feedback").classList.remove("old");
  byId("parts").replaceChildren(...feedback.parts.map(partLine));
  const [headline, ...details] = feedback.nextInWords.split("\n");
  byId("next-step").replaceChildren(
    make("strong", "", headline),
    make(
      "pre",
      details.some((line) => /^\s*\^+$/.test(line)) ? "pointing" : "",
      details.join("\n"),
    ),
    make("div", "diagrams", ...feedback.boards.map(drawDiagram)),
  );
  setText("ai-note", "");
  setText("report", feedback.report);
  byId("report-part").hidden = false;
  // Someone who is typing on a wide screen sees both, and must not lose their place.
  if (document.activeElement !== byId("code"))
    byId("feedback").scrollIntoView({ block: "nearest" });
}
