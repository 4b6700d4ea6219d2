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

/** @param {Standing[]} standings */
export function standingsTable(standings) {
  /** @type {(tag: string, cells: (string | number)[]) => HTMLElement} */
  const row = (tag, cells) => make("tr", "", ...cells.map((cell) => make(tag, "", String(cell))));
  const head = row("th", ["Rank", "Name", "Points", "Wins", "Ties", "Losses"]);
  const rows = standings.map((it) =>
    row("td", [it.rank, it.name, it.points, it.wins, it.ties, it.losses]),
  );
  return make("table", "", make("thead", "", head), make("tbody", "", ...rows));
}
