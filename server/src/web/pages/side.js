// The side of the wall: the tournaments, those who wait, and the latest results.

import { byId, clock, make, standingsTable } from "./dom.js";
import { enlarge } from "./enlarged.js";
import { keepButtons } from "./tiles.js";

/** @import { Standing, Wall } from "./types.js" */

/** The server sends no list with more. */
const LONGEST_LIST = 12;

/** @param {Wall} wall */
export function drawSide(wall) {
  const area = byId("lists");
  // Names wrap, so the longest lists that fit are found by trying.
  for (let most = LONGEST_LIST; most >= 0; most--) {
    area.replaceChildren(...sections(wall, most));
    if (area.scrollHeight <= area.clientHeight + 1) break;
  }
  drawResults(wall);
}

/** @type {(title: (Node | string)[], ...content: Node[]) => HTMLElement} */
const section = (title, ...content) => make("section", "", make("h2", "", ...title), ...content);

/**
 * @param {Wall} wall
 * @param {number} most The most names in any one list.
 */
function sections(wall, most) {
  const all = wall.tournaments.map(({ phase, entrants, arenaMs, table }) => {
    const room = make("strong", "", table.room);
    const count = make("p", "", `${entrants} entered`);
    if (phase === "open") return section(["Enter the room ", room], count);
    const title = phase === "finished" ? "Final table of " : "Tournament ";
    const timeLeft = arenaMs === null ? "" : `, ${clock(arenaMs)} left`;
    const rows = wholeRanks(table.rows, most);
    if (rows.length === 0) return section([title, room, timeLeft], count);
    const rest =
      entrants > rows.length ? [make("p", "", `and ${entrants - rows.length} more`)] : [];
    return section([title, room, timeLeft], standingsTable(rows), ...rest);
  });
  for (const { table, awaited, allAwaited } of wall.tournaments) {
    if (allAwaited === 0) continue;
    const title = [make("strong", "", table.room), ` waits for ${allAwaited}, away now`];
    all.unshift(section(title, nameList(awaited.slice(0, most), allAwaited)));
  }
  if (wall.allWaiting > 0) {
    const names = nameList(wall.waiting.slice(0, most), wall.allWaiting);
    all.push(section([`${wall.allWaiting} waiting`], names));
  }
  return all;
}

/**
 * The top of a table. Those who share a rank are all shown, or none of them is.
 * @type {(rows: Standing[], most: number) => Standing[]}
 */
function wholeRanks(rows, most) {
  return rows.length > most ? rows.filter((row) => row.rank < rows[most].rank) : rows;
}

/**
 * @param {string[]} names The first few.
 * @param {number} all How many there are.
 */
function nameList(names, all) {
  const more = names.length > 0 && all > names.length ? ` and ${all - names.length} more` : "";
  return make("p", "", names.join(", ") + more);
}

/** @param {Wall} wall */
function drawResults({ results }) {
  const area = byId("results");
  const buttons = keepButtons(area, results.length);
  buttons.forEach((button, index) => {
    const { text, id } = results[index];
    if (button.textContent !== text) button.textContent = text;
    button.hidden = false;
    button.onclick = () => enlarge(id);
  });
  byId("latest").hidden = false;
  // One result fewer looks better than half of one.
  while (buttons.length > 0 && area.scrollHeight > area.clientHeight)
    buttons.pop()?.setAttribute("hidden", "");
  byId("latest").hidden = buttons.length === 0;
}
