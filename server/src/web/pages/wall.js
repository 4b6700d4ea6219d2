// The projector's page.

import { watchAim } from "./aim.js";
import { clearBracket, drawBracket } from "./bracket.js";
import { attempt, byId, make, setText, standingsTable } from "./dom.js";
import {
  closeEnlarged,
  drawEnlarged,
  enlarge,
  enlargedId,
  updateEnlarged,
  whenEnlarging,
} from "./enlarged.js";
import { Link } from "./link.js";
import { drawSide } from "./side.js";
import { drawTiles } from "./tiles.js";

/** @import { ClassTotals, Table, Wall } from "./types.js" */

/** The password is kept for this tab only, so that a reload does not ask for it again. */
const SAVED_PASSWORD = "ttt.wall";
const ROWS_A_COLUMN = 15;
/** Words from the instructor that are longer than this are written smaller. */
const SHORT_LINE = 110;

/** @type {Wall | undefined} */
let latest;
/** @type {number | null} The page that must not turn, because of a pause or a pointer. */
let heldPage = null;
let askServer = () => {};
const isAiming = watchAim(byId("room"), () => holdPage(heldPage ?? latest?.page));
const password = /** @type {HTMLInputElement} */ (byId("password"));

/** @param {string} word */
function connect(word) {
  byId("form").hidden = true;
  const wishes = () => ({ enlarge: enlargedId(), hold: heldPage });
  const link = new Link("wall/socket", {
    firstMessages: () => [{ password: word }, wishes()],
    receive(message) {
      attempt(() => sessionStorage.setItem(SAVED_PASSWORD, word));
      if (message.type === "wall") receiveWall(message);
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
  askServer = () => link.send(wishes());
  whenEnlarging(askServer);
}

/**
 * Asks for this page for as long as there is a reason to hold one.
 * @param {number | undefined} page
 */
function holdPage(page) {
  const wanted = page && (isAiming() || latest?.isPaused) ? page : null;
  if (wanted === heldPage) return;
  heldPage = wanted;
  askServer();
}

/** @param {number} by */
function turnPage(by) {
  if (latest) holdPage(((latest.page - 1 + by + latest.pages) % latest.pages) + 1);
}

/** @param {Wall} wall */
function receiveWall(wall) {
  // This one was sent before the server knew of the hold.
  if (heldPage !== null && wall.page !== Math.min(heldPage, wall.pages)) return;
  setText("status", "");
  draw(wall);
  holdPage(wall.page);
}

/** @param {Wall} wall */
function draw(wall) {
  latest = wall;
  byId("room").hidden = false;
  const pages = wall.pages > 1 ? ` · wall page ${wall.page} of ${wall.pages}` : "";
  setText("summary", wall.summary + pages);
  byId("page-back").hidden = byId("page-on").hidden = wall.pages === 1;
  setText("champion", wall.bracket?.hasChampion ? "" : (wall.champion ?? ""));
  const announcement = wall.announcements.join("\n");
  setText("announcement", announcement);
  byId("announcement").classList.toggle("long", announcement.length > SHORT_LINE);
  setText("empty", wall.whenEmpty);
  drawInvitation(wall);
  byId("matches").hidden = wall.boards.length === 0;
  byId("final").hidden = wall.table === null;
  byId("bracket").hidden = wall.bracket === null;
  byId("empty").hidden = Boolean(wall.boards.length || wall.table || wall.bracket || wall.class);
  byId("class").hidden = wall.class === null;
  if (wall.class) drawClass(wall.class);
  drawTiles(wall.boards, enlarge);
  if (wall.table) drawFinalTable(wall.table);
  else byId("final").replaceChildren();
  if (wall.bracket) drawBracket(wall.bracket, heldPage !== null);
  else clearBracket();
  drawSide(wall);
  drawEnlarged();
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

/** @param {ClassTotals} totals */
function drawClass({ assignment, students, parts }) {
  const bars = parts.map(([name, done]) => {
    const filled = make("div", "");
    filled.style.width = `${students && (100 * done) / students}%`;
    return make(
      "div",
      "",
      make("span", "", `${name}: ${done} of ${students}`),
      make("div", "bar", filled),
    );
  });
  byId("class").replaceChildren(make("h2", "", `${assignment}: functions that work`), ...bars);
  byId("class").style.setProperty("--parts", String(parts.length));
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
    area.classList.toggle("unbroken", size > 1.4);
    // A word is split only when it would otherwise get too small.
    area.classList.toggle("split", size < 0.9);
    const isCut = names.some((name) => name.scrollWidth > name.clientWidth + 1);
    if (area.scrollHeight <= area.clientHeight && !isCut) break;
  }
}

byId("form").onsubmit = (event) => {
  event.preventDefault();
  connect(password.value);
  password.value = "";
};
byId("page-back").onclick = () => turnPage(-1);
byId("page-on").onclick = () => turnPage(1);
// The instructor's words and "Reconnecting" take their room from the stage, and cover nothing.
new ResizeObserver(() => {
  // Drawing inside the observer's own call could resize it again.
  requestAnimationFrame(() => latest && !byId("room").hidden && draw(latest));
}).observe(byId("stage"));
byId("too-old").remove();
connect(attempt(() => sessionStorage.getItem(SAVED_PASSWORD)) ?? "");
