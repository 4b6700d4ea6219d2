// The projector's page.

import { clearBracket, drawBracket } from "./bracket.js";
import { attempt, byId, clock, make, setText, standingsTable } from "./dom.js";
import {
  closeEnlarged,
  enlarge,
  enlargeMessage,
  sendEnlargeWith,
  updateEnlarged,
} from "./enlarged.js";
import { Link } from "./link.js";
import { drawTiles, keepButtons } from "./tiles.js";

/** @import { Table, Wall } from "./types.js" */

/** The password is kept for this tab only, so that a reload does not ask for it again. */
const SAVED_PASSWORD = "ttt.wall";
const ROWS_A_COLUMN = 15;
const AIMING_MS = 5000;

/** @type {Wall | undefined} */
let latest;
let aimingUntil = 0;
const password = /** @type {HTMLInputElement} */ (byId("password"));

/** @param {string} word */
function connect(word) {
  byId("form").hidden = true;
  const link = new Link("wall/socket", {
    firstMessages: () => [{ password: word }, enlargeMessage()],
    receive(message) {
      attempt(() => sessionStorage.setItem(SAVED_PASSWORD, word));
      if (message.type === "wall") draw(whileAiming(message));
      if (message.type === "enlarged") updateEnlarged(message);
    },
    lost: (why) => setText("status", `Reconnecting: ${why}.`),
    needsTls: () => location.reload(),
    dismissed({ text, field }) {
      const needsFirstPassword = field === "password" && !word;
      setText("status", needsFirstPassword ? "This server needs its password." : `Sorry, ${text}.`);
      closeEnlarged();
      if (field !== "password") return;
      byId("room").hidden = true;
      byId("form").hidden = false;
      password.focus();
    },
  });
  sendEnlargeWith(() => link.send(enlargeMessage()));
}

/**
 * The page does not turn away from a bracket while someone is aiming at it.
 * @param {Wall} wall
 * @returns {Wall}
 */
function whileAiming(wall) {
  const isAiming = performance.now() < aimingUntil;
  if (!isAiming || !latest?.bracket || wall.bracket?.room === latest.bracket.room) return wall;
  return { ...wall, boards: [], table: null, bracket: latest.bracket };
}

/** @param {Wall} wall */
function draw(wall) {
  latest = wall;
  byId("room").hidden = false;
  setText("status", "");
  setText("summary", wall.summary);
  setText("champion", wall.bracket?.hasChampion ? "" : (wall.champion ?? ""));
  setText("announcement", wall.announcements.join("\n"));
  setText("empty", wall.whenEmpty);
  drawInvitation(wall);
  byId("matches").hidden = wall.boards.length === 0;
  byId("final").hidden = wall.table === null;
  byId("bracket").hidden = wall.bracket === null;
  byId("empty").hidden = Boolean(wall.boards.length || wall.table || wall.bracket);
  drawTiles(wall.boards, enlarge);
  if (wall.table) drawFinalTable(wall.table);
  else byId("final").replaceChildren();
  if (wall.bracket) drawBracket(wall.bracket);
  else clearBracket();
  const side = byId("lists");
  side.replaceChildren(...lists(wall));
  const rows = [...side.querySelectorAll("tbody tr")];
  while (rows.length > 3 && side.scrollHeight > side.clientHeight) rows.pop()?.remove();
  drawResults(wall);
}

/** @param {Wall} wall */
function drawResults({ results }) {
  const area = byId("results");
  const buttons = keepButtons(area, results.length);
  buttons.forEach((button, index) => {
    const { text, id } = results[index];
    if (button.textContent !== text) button.textContent = text;
    button.hidden = false;
    button.onclick = () => enlarge([id]);
  });
  byId("latest").hidden = false;
  // One result fewer looks better than half of one.
  while (buttons.length > 0 && area.scrollHeight > area.clientHeight)
    buttons.pop()?.setAttribute("hidden", "");
  byId("latest").hidden = buttons.length === 0;
}

/** @param {Wall} wall */
function drawInvitation(wall) {
  setText("url", wall.url.replace(/\/$/, ""));
  setText("command", wall.command + (wall.needsPassword ? " --password …" : ""));
  byId("needs-password").hidden = !wall.needsPassword;
  byId("get").hidden = wall.getUrl === null;
  setText("get-url", wall.getUrl ?? "");
  // The address is part of the picture's name, so that a new address loads a new picture.
  const picture = `qr.svg${wall.query || "?"}&of=${encodeURIComponent(wall.url)}`;
  if (byId("qr").getAttribute("src") !== picture) byId("qr").setAttribute("src", picture);
}

/** @param {Table} table */
function drawFinalTable({ room, rows }) {
  const area = byId("final");
  const half = Math.ceil(rows.length / 2);
  const columns = rows.length > ROWS_A_COLUMN ? [rows.slice(0, half), rows.slice(half)] : [rows];
  area.replaceChildren(
    make("h2", "", `Final table of ${room}`),
    ...columns.map((column) => standingsTable(column)),
  );
  area.classList.toggle("crowded", columns.length > 1);
  area.style.setProperty("--columns", String(columns.length));
  // Long names wrap, so the largest text that fits is found by trying.
  const names = [...area.querySelectorAll("td:nth-child(2)")];
  for (let size = 2.4; size > 0.5; size -= 0.1) {
    area.style.setProperty("--text", `${size}rem`);
    // A word is split only when it would otherwise get too small.
    area.classList.toggle("split", size < 0.9);
    const isCut = names.some((name) => name.scrollWidth > name.clientWidth + 1);
    if (area.scrollHeight <= area.clientHeight && !isCut) break;
  }
}

/** @param {Wall} wall */
function lists(wall) {
  /** @type {(title: (Node | string)[], ...content: Node[]) => HTMLElement} */
  const section = (title, ...content) => make("section", "", make("h2", "", ...title), ...content);
  const sections = wall.tournaments.map(({ phase, entrants, arenaMs, table }) => {
    const room = make("strong", "", table.room);
    if (phase === "open")
      return section(["Enter the room ", room], make("p", "", `${entrants} entered`));
    const title = phase === "finished" ? "Final table of " : "Tournament ";
    const timeLeft = arenaMs === null ? "" : `, ${clock(arenaMs)} left`;
    const rows =
      table.rows.length > 0 ? standingsTable(table.rows) : make("p", "", `${entrants} entered`);
    return section([title, room, timeLeft], rows);
  });
  for (const { table, awaited, allAwaited } of wall.tournaments) {
    if (allAwaited === 0) continue;
    const title = [make("strong", "", table.room), " waits for those who are away"];
    sections.unshift(section(title, nameList(awaited, allAwaited)));
  }
  if (wall.allWaiting > 0)
    sections.push(section(["Waiting"], nameList(wall.waiting, wall.allWaiting)));
  return sections;
}

/**
 * @param {string[]} names The first few.
 * @param {number} all How many there are.
 */
function nameList(names, all) {
  const more = all - names.length;
  return make("p", "names", names.join(", ") + (more > 0 ? ` and ${more} more` : ""));
}

byId("form").onsubmit = (event) => {
  event.preventDefault();
  connect(password.value);
  password.value = "";
};
byId("bracket").onpointermove = () => (aimingUntil = performance.now() + AIMING_MS);
addEventListener("resize", () => latest && draw(latest));
byId("too-old").remove();
connect(attempt(() => sessionStorage.getItem(SAVED_PASSWORD)) ?? "");
