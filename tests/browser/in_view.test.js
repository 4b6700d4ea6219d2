// In a crowded room, the answer to each action is in view and not covered, in both browsers.
// With TTT_PICTURES set to a folder, each screen is also saved there.

import assert from "node:assert/strict";

import {
  click,
  play,
  savePicture,
  seesInView,
  shows,
  story,
  until,
  visibleTexts,
} from "./both_browsers.js";

const PHONE = { width: 360, height: 640 };
const LAPTOP = { width: 1280, height: 720 };
const PROJECTORS = [
  { width: 1024, height: 768 },
  { width: 1920, height: 1080 },
];
const LONG_LINE = "Please look at the board, and think about which square wins. "
  .repeat(4)
  .slice(0, 196)
  .concat(" End");

const FIRST = [
  "Zoë",
  "Émilie-Charlotte",
  "Maximiliana",
  "Ng",
  "José María",
  "Þórður",
  "Łucja",
  "Ann",
];
const LAST = ["Featherstonehaugh", "Núñez de Balboa", "Wojciechowska", "Øvergård", "Müller-Weiß"];
const NAMES = FIRST.flatMap((first) => LAST.map((last) => `${first} ${last}`.slice(0, 32)));

/** Forty students who play the AI, and three open tournaments. */
async function fillRoom(lab) {
  const students = NAMES.map((name) => lab.terminal("--name", name, "--vs", "ai"));
  await Promise.all(students.map((student) => student.expect("Your move")));
  for (const word of ["cup", "championship-of-autumn", "plate"]) {
    lab.instructor("tournament", "open", word);
  }
  return students;
}

/** Touches the middle of a button once it takes input, whatever else is there. */
async function touch(page, label) {
  const selector = `[aria-label="${label}"][aria-disabled=false]`;
  await until(() => page.$(selector));
  await until(() => page.$("#lobby[aria-busy=false]"));
  const { x, y, width, height } = await (await page.$(selector)).boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
}

story("the lobby and a game keep every answer in view", async ({ lab, relay, open }) => {
  const students = await fillRoom(lab);
  for (const [number, viewport] of [PHONE, LAPTOP].entries()) {
    const name = `Bartholomew Papadopoulos-Smith ${number}`;
    const page = await open(`/?name=${name}&vs=human`, viewport);
    await seesInView(page, "form .primary", "Play");
    await savePicture(page, "form");
    await play(page);
    await seesInView(page, "h1", `You are ${name}`);
    await seesInView(page, "#tournaments .row", "plate");
    assert.ok((await visibleTexts(page, "#people .row")).length >= 4);
    await savePicture(page, "lobby");

    const classmate = NAMES[1 + number];
    const student = students[1 + number];
    await page.$eval(`[aria-label="Challenge ${classmate}"]`, (it) => it.scrollIntoView(false));
    await touch(page, `Challenge ${classmate}`);
    await seesInView(page, "#challenge", `You have challenged ${classmate}`);
    await student.expect(`${name} wants to play you`);
    await page.reload();
    await seesInView(page, "#status", "Waiting for");
    await page.$eval("#people", (list) => list.scrollTo(0, list.scrollHeight));
    student.stdin.write("decline\n");
    await seesInView(page, "#status", `${classmate} declined`);
    await touch(page, "Enter cup");
    await seesInView(page, "#tournaments .row", "you are in");

    lab.instructor("pause", LONG_LINE);
    await seesInView(page, "#announcement", "End");
    await seesInView(page, "#anyone", "play anyone");
    await savePicture(page, "lobby-paused");
    lab.instructor("resume");
    await touch(page, "Withdraw from cup");
    await seesInView(page, "#status", "You have left the tournament cup");
    await touch(page, "Play anyone");
    await seesInView(page, "#countdown", "The AI steps in");
    await touch(page, "Play the random AI");
    await seesInView(page, "#status", "classmates are in the lobby");

    const challenger = students[8];
    challenger.stdin.write(`challenge ${name}\n`);
    await seesInView(page, "#challenge", `${NAMES[8]} wants to play you`);
    await savePicture(page, "game-challenged");
    await touch(page, `Accept ${NAMES[8]}`);
    await challenger.expect(`playing ${name}`);
    lab.instructor("pause", LONG_LINE);
    await seesInView(page, "#announcement", "End");
    await seesInView(page, ".seat", "paused");
    await seesInView(page, "#board.still", "");
    await savePicture(page, "game-paused");
    lab.instructor("resume");
    await click(page, "#leave");
    await click(page, "#resign");
    await challenger.expect("resigned");
    await shows(page, "Lobby. You are");

    relay.goDown();
    await seesInView(page, "#status", "Reconnecting");
    relay.state = "slow";
    await page.close();
  }
});

story("the wall's words cover nothing", async ({ lab, relay, open }) => {
  await fillRoom(lab);
  const wall = await open("/wall", PROJECTORS[0]);
  async function atEachSize(name, check) {
    for (const viewport of PROJECTORS) {
      await wall.setViewport(viewport);
      await check();
      await savePicture(wall, name);
    }
  }
  await atEachSize("wall", () => seesInView(wall, "#lists section", "plate"));
  const waiters = NAMES.slice(0, 14).map((name) => `${name.slice(0, 29)} II`);
  for (const name of waiters) lab.terminal("--name", name, "--room", "plate");
  lab.instructor("pause", LONG_LINE);
  await atEachSize("wall-paused", async () => {
    await seesInView(wall, "#announcement", "End");
    await seesInView(wall, "#lists section", "14 waiting");
  });
  lab.instructor("resume");
  lab.instructor("tournament", "stop", "plate");
  lab.instructor("knockout", "finals");
  await shows(wall, "Knockout finals");
  lab.instructor("pause", LONG_LINE);
  await atEachSize("bracket", () => seesInView(wall, "#announcement", "End"));
  await click(wall, "button.pairing, #matches button");
  await shows(wall, "Points:");
  relay.goDown();
  await atEachSize("enlarged", async () => {
    await seesInView(wall, "#status", "Reconnecting");
    await seesInView(wall, "#announcement", "End");
    await seesInView(wall, "#large-board", "");
    await seesInView(wall, "#back", "Back");
    await seesInView(wall, "#large-words", "Points:");
  });
});
