// The lobby in a real Chromium. Most clicks go to a fixed place, as a finger's do.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import { assertAccessible, button, inLobby, move, playOut, ready, says, story } from "./lab.js";

const PHONE = { viewport: { width: 360, height: 560 }, hasTouch: true, isMobile: true };
/** A new challenge ignores touches for a moment, and nothing shows when that is over. */
const INPUT_PAUSE_MS = 450;

async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

async function accept(page, name) {
  const place = await centreOf(button(page, `accept: ${name}`));
  await sleep(INPUT_PAUSE_MS);
  await page.mouse.click(...place);
}

story("two who come apart play after one touch", ["--fill-after", "50ms"], async (lab) => {
  const ada = await lab.player({ name: "ada" }, await lab.device(PHONE));
  await move(ada, 1, 1);
  const board = await ada.locator("#board").boundingBox();
  const bob = await lab.player({ name: "bob" });
  await ada.getByText("bob wants to play you").waitFor();
  assert.deepEqual(await ada.locator("#board").boundingBox(), board);
  await assertAccessible(ada);
  await accept(ada, "bob");
  await says(bob, "playing ada");

  const cy = await lab.player({ name: "cy" });
  await says(cy, "playing AI");
  const dee = lab.terminal("--name", "dee");
  await accept(cy, "dee");
  await dee.expect("playing cy");

  const eve = lab.terminal("--name", "eve");
  await eve.expect("playing AI");
  const flo = await lab.player({ name: "flo" });
  await eve.expect("flo wants to play you");
  eve.stdin.write("accept\n");
  await says(flo, "playing eve");
});

story("a line of the lobby stays under the finger while people come and go", [], async (lab) => {
  const evil = "<img src=x onerror=a()>";
  const leaver = lab.terminal("--name", "abe", "--vs", "ai");
  const target = lab.terminal("--name", evil, "--vs", "ai");
  const last = lab.terminal("--name", "zed", "--vs", "ai");
  await Promise.all([leaver, target, last].map((one) => one.expect("Your move")));
  const page = await lab.player({ name: "ada", vs: "human" });
  await inLobby(page);
  const place = await centreOf(button(page, "challenge: zed"));
  await assertAccessible(page);
  leaver.stdin.write("quit\n");
  lab.terminal("--name", "bea", "--vs", "ai");
  lab.instructor("tournament", "open", "cup");
  await page.getByText("has left").waitFor();
  await page.getByText("bea", { exact: true }).waitFor();
  await button(page, "enter cup: Tournament").waitFor();
  await page.mouse.dblclick(...place);
  await last.expect("ada wants to play you");
  await page.reload();
  await page.getByText("You have challenged zed").waitFor();
  assert.equal(await page.locator("img[onerror]").count(), 0);

  await page.getByLabel("Find a classmate").fill("ONERR");
  await button(page, "challenge: zed").waitFor({ state: "detached" });
  await inLobby(page);
  await button(page, `watch: ${evil}`).click();
  await says(page, `You are watching ${evil}`);
  await button(page, "Lobby").click();
  await inLobby(page);
  await button(page, "larger: Board").click();
  await page.getByText("4x4").waitFor();
  await button(page, "tactical: The AI").click();
  await says(page, "playing AI (tactical)");
  assert.equal(await page.locator("#board button").count(), 16);
});

story(
  "on a small phone no button moves, and a rematch does not end the stepping",
  [],
  async (lab) => {
    const bob = lab.terminal("--name", "bob", "--room", "owls", "--first", "me");
    await bob.expect("Waiting for");
    bob.stdin.write("1\n2\n3\n");
    const page = await lab.player({ name: "ada", room: "owls" }, await lab.device(PHONE));
    await move(page, 2, 2);
    await move(page, 2, 1);
    await says(page, "You lost");
    await ready(page);
    for (const id of ["#again", "#status"]) {
      const { y, height } = await page.locator(id).boundingBox();
      assert.ok(y + height <= 560, `${id} ends at ${y + height}`);
    }
    assert.equal(
      await page.locator("#board i").evaluateAll((all) => String(all.map((i) => i.dataset.number))),
      "0,0,1,2,1,2",
    );
    const previous = await centreOf(button(page, "Previous move"));
    for (const step of [4, 3, 2]) {
      await page.touchscreen.tap(...previous);
      await says(page, `Move ${step} of 5`);
    }
    bob.stdin.write("y\n");
    await says(page, /Move 2 of 5.*bob would like a rematch/);
  },
);

story("the board takes no key behind the question, or just after it", [], async (lab) => {
  const page = await lab.player({ name: "ada", vs: "ai" });
  await ready(page);
  await button(page, "Leave").click();
  for (const key of ["Shift+Tab", "ArrowDown"]) await page.keyboard.press(key);
  assert.equal(await page.evaluate(() => document.activeElement.closest("main")), null);
  await page.mouse.dblclick(...(await centreOf(button(page, "Stay"))));
  await ready(page);
  assert.equal(JSON.parse(lab.instructor("status", "--json")).matches[0].ply, 0);
});

story("a new tab that resumes by name keeps its room", [], async (lab) => {
  const device = await lab.device();
  const ada = await lab.player({ name: "ada", room: "owls" }, device);
  const bob = await lab.player({ name: "bob", room: "owls" });
  await says(ada, "You are");
  await ada.close();
  const again = await lab.player({ name: "ada" }, device);
  await playOut([again, bob]);
  for (const page of [again, bob]) await button(page, "Play again").click();
  await says(again, "You are");
  assert.equal(JSON.parse(lab.instructor("status", "--json")).players[0].room, "owls");
});

story("someone who scrolls the lobby is seated with nobody until they ask", [], async (lab) => {
  const page = await lab.player({ name: "ada" });
  await says(page, "Waiting for");
  await page.mouse.wheel(0, 200);
  await says(page, "Choose a game");
  await lab.terminal("--name", "bob", "--vs", "human").expect("Waiting for");
  await inLobby(page);
  await button(page, "play: Anyone").click();
  await says(page, "playing bob");
});

story("a challenger who was away when it was declined is told", [], async (lab) => {
  const bob = lab.terminal("--name", "bob", "--vs", "ai");
  await bob.expect("Your move");
  const page = await lab.player({ name: "ada", vs: "human" });
  await inLobby(page);
  await button(page, "challenge: bob").click();
  await bob.expect("ada wants to play you");
  const { origin } = new URL(page.url());
  await page.goto("about:blank");
  bob.stdin.write("decline\nwho\n");
  await bob.expect("Nobody else is here");
  await page.goto(origin);
  await says(page, "bob declined your challenge.");
});
