// The coding hour in a browser: from the address to full marks, on a phone and on a laptop.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { click, play, savePicture, seesInView, shows, story, until } from "./both_browsers.js";

const PHONE = { width: 360, height: 640 };
const LAPTOP = { width: 1280, height: 720 };

const solution = (path) => readFileSync(new URL(`../solutions/${path}`, import.meta.url), "utf8");
const uploadsOf = (assignment) => [
  "--assignment",
  assignment,
  "--check-uploads",
  "--password",
  "owl",
];

async function start(open, name, viewport, password) {
  const page = await open("/", viewport);
  await until(() => page.$("#form:not([hidden])"));
  await page.type("[name=name]", name);
  if (password) await page.type("[name=password]", password);
  await play(page);
  await shows(page, "Download the starter");
  return page;
}

async function press(page, selector) {
  await until(() => page.$("#lobby[aria-busy=false]"));
  await until(() => page.$(`${selector}:not([aria-disabled=true])`));
  await click(page, selector);
}

function paste(page, text) {
  return page.$eval(
    "#code",
    (code, text) => {
      code.value = text;
      code.dispatchEvent(new Event("input"));
    },
    text,
  );
}

function drop(page, name, text) {
  return page.evaluate(
    (name, text) => {
      const event = new Event("drop", { cancelable: true });
      event.dataTransfer = { files: [new File([text], name)] };
      dispatchEvent(event);
    },
    name,
    text,
  );
}

for (const [path, slip, broken] of [
  [
    "java-lab/Plain.java",
    ["board[row][column] = 'O';", "board[0][0] = 'O'; System.out.println(\"<b id=bold>\");"],
    "moveAI",
  ],
  [
    "python-lab/plain.py",
    ['return board[position] == " "', 'raise Exception("<b id=bold>")'],
    "space_check",
  ],
]) {
  const [assignment, file] = path.split("/");
  story(
    `a student gets full marks in ${assignment}, by a file and by pasted text`,
    async ({ lab, relay, open }) => {
      const [right, wrong] = [solution(path), solution(path).replace(...slip)];
      for (const [name, viewport] of [
        ["Zoë Featherstonehaugh", PHONE],
        ["bob", LAPTOP],
      ]) {
        const page = await start(open, name, viewport, "owl");
        await savePicture(page, `work-start-${assignment}`);
        await drop(page, "lab.pdf", "%PDF");
        await seesInView(page, "#progress", "lab.pdf is not a .");

        writeFileSync(join(lab.home, file), wrong);
        await (await page.$("#file")).uploadFile(join(lab.home, file));
        await seesInView(page, "#progress", "Score: ");
        await shows(page, `Next: mend ${broken}`);
        assert.ok((await page.$$(".diagrams .square")).length >= 9);
        assert.equal(await page.$("#bold"), null);
        await savePicture(page, `work-wrong-${assignment}`);

        await click(page, "#editor summary");
        await paste(page, right);
        await page.reload();
        await shows(page, "Download the starter");
        relay.goDown();
        await shows(page, "Reconnecting");
        relay.state = "slow";
        await until(() => page.$("body:not(.offline)"));
        assert.equal(await page.$eval("#code", (code) => code.value), right);
        await click(page, "#check-text");
        await seesInView(page, "#progress", "Score: 100 of 100");
        await savePicture(page, `work-right-${assignment}`);
      }
      const rows = JSON.parse(lab.instructor("progress", "--json"));
      assert.deepEqual(
        rows.map((row) => [row.score, row.checks, row.checked_by]),
        [
          [100, 2, "server"],
          [100, 2, "server"],
        ],
      );
    },
    {},
    uploadsOf(assignment),
  );
}

story(
  "without uploads the page has the starter, the hand and the lobby, and a game reaches it",
  async ({ lab, open }) => {
    const ada = await start(open, "ada", PHONE);
    const bob = await start(open, "bob", LAPTOP);
    await shows(ada, `ttt work 127.0.0.1:${lab.port}`);
    assert.equal(await ada.$eval("#files a", (link) => link.download), "TicTacToe.java");
    await press(ada, "#hand");
    await seesInView(ada, "#hand-line", "you are next");
    await press(bob, "#hand");
    await seesInView(bob, "#hand-line", "1 ahead of you");
    await savePicture(ada, "work-hand");
    lab.instructor("helped", "ada");
    await seesInView(ada, "#hand", "Raise your hand");

    const wall = await open("/wall", { width: 1024, height: 768 });
    await seesInView(wall, "#class span", "moveAI: 0 of 2");
    await savePicture(wall, "work-wall");
    await press(bob, "#to-lobby");
    await shows(bob, "Lobby. You are bob.");
    await press(bob, "#leave");
    await shows(bob, "Download the starter");

    lab.instructor("pair");
    await until(async () => /Your move|in a game/.test(await ada.title()));
    await click(ada, "#leave");
    await click(ada, "#resign");
    await shows(ada, "Download the starter");
  },
  {},
  ["--assignment", "java-lab"],
);
