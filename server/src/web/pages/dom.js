// Builds elements. Text only ever goes in as text, so a name cannot become markup.

/** @import { Mark, Standing } from "./types.js" */

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {string} classes
 * @param {...(Node | string)} children
 */
export function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  element.append(...children);
  return element;
}

/** @param {Mark} mark */
export function markLabel(mark) {
  const label = make("b", "", mark);
  label.dataset.mark = mark;
  return label;
}

/**
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/**
 * Minutes and seconds, rounded up as a countdown is.
 * @param {number} ms
 */
export function clock(ms) {
  const seconds = Math.ceil(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/**
 * Makes each element's text smaller until all of it shows. A cut name could be a classmate's.
 * @param {HTMLElement[]} elements
 */
export function shrinkToFit(elements) {
  for (const element of elements) element.style.fontSize = element.style.overflowWrap = "";
  for (let percent = 90; percent >= 40; percent -= 10) {
    elements = elements.filter(
      (one) => one.scrollWidth > one.clientWidth + 1 || one.scrollHeight > one.clientHeight + 2,
    );
    for (const element of elements) {
      element.style.fontSize = `${percent}%`;
      // A word is split only when it would otherwise get too small.
      if (percent <= 70) element.style.overflowWrap = "anywhere";
    }
  }
}

/**
 * For storage, which may be blocked or full. That costs only resuming.
 * @template T
 * @param {() => T} action
 */
export function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/**
 * @param {Standing[]} rows
 * @param {string | null} [ownName]
 */
export function standingsTable(rows, ownName) {
  /** @type {(tag: string, cells: (string | number)[]) => HTMLElement} */
  const line = (tag, cells) => make("tr", "", ...cells.map((cell) => make(tag, "", String(cell))));
  const head = line("th", ["Rank", "Name", "Points", "Games", "Won", "Wins", "Ties", "Losses"]);
  const body = rows.map((standing) => {
    const row = line("td", [
      standing.rank,
      standing.name,
      standing.points,
      standing.games,
      standing.won,
      standing.wins,
      standing.ties,
      standing.losses,
    ]);
    row.classList.toggle("winner", standing.rank === 1);
    if (standing.name === ownName) row.setAttribute("aria-current", "true");
    return row;
  });
  return make("table", "", make("thead", "", head), make("tbody", "", ...body));
}
