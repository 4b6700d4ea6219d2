// Both pages in a real Chromium. `cargo test -- --ignored chromium` builds the programs and runs this.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { EventEmitter, once } from "node:events";

import {
  assertAccessible,
  button,
  leaveLobby,
  lookOutFor,
  move,
  playOut,
  ready,
  says,
  story,
} from "./lab.js";
import { until } from "./both_browsers.js";
import { startNginx } from "./nginx.js";
import { HOST } from "./programs.js";
import { Relay } from "./relay.js";

story("a browser plays the AI by keyboard alone, and plays again", [], async (lab) => {
  const page = await lab.open("/?vs=ai");
  await button(page, "Play").waitFor();
  assert.equal(await page.evaluate(() => isSecureContext), false);
  await assertAccessible(page);
  await page.keyboard.type("ada\n");
  await says(page, "You are X, playing AI (random).");
  await ready(page);
  for (const key of ["ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await says(page, "O took row");
  await page.keyboard.press("Space");
  await says(page, "Sorry, row 1 column 1 is taken");
  await assertAccessible(page);
  while (!(await button(page, "Play again").isVisible())) {
    const free = await page.getByRole("button", { name: /\d$/ }).first().getAttribute("aria-label");
    await button(page, free).press("Enter");
    await button(page, `${free} X`).waitFor();
    await says(page, /Your move|It looks like/);
  }
  assert.equal(JSON.parse(lab.instructor("results", "--json"))[0].x, "ada");
  await ready(page);
  await page.keyboard.press("Enter");
  await says(page, "You are X");
  assert.match(await page.locator("#score").textContent(), / 1\b/);
});

story("a browser plays a terminal, through a reload and a restart", [], async (lab) => {
  const bob = lab.terminal("--name", "bob", "--room", "owls", "--first", "opponent", "--mark", "O");
  await bob.expect("Waiting for");
  bob.stdin.write("4\n");
  const page = await lab.player({ name: "ada", room: "OWLS" });
  await move(page, 0, 0);
  await page
    .locator("#own.to-move")
    .getByText(/[12]:\d\d/)
    .waitFor();
  assert.equal(JSON.parse(lab.instructor("status", "--json")).players[0].kind, "browser");
  await page.reload();
  await button(page, "row 1 column 0 O").waitFor();
  await move(page, 0, 1);
  await lab.restart(() => says(page, "Reconnecting"));
  await bob.expect("Connected again");
  bob.stdin.write("5\n");
  await move(page, 0, 2);
  await says(page, "It looks like X wins!");
  await bob.expect("It looks like X wins!");
});

story("a second tab is a second player, and a closed tab can be continued", [], async (lab) => {
  const device = await lab.device();
  const ada = await lab.player({ name: "ada", vs: "human" }, device);
  await says(ada, "Waiting for");
  const bob = await lab.open("/?name=ADA", device);
  await button(bob, "Play").click();
  await says(bob, "is taken");
  assert.equal(await bob.getByText("Continue as").count(), 0);
  await bob.getByLabel("Name", { exact: true }).fill("bob");
  await button(bob, "Play").click();
  await says(bob, "playing ada");
  await bob.close();
  await says(ada, "bob is away");
  const again = await lab.open("/", device);
  await button(again, "Continue as bob").click();
  await playOut([ada, again]);
  await button(ada, "Play again").click();
  await says(again, "ada would like a rematch");
  await button(again, "Play again").click();
  await says(ada, "You are");
  await button(ada, "Lobby").click();
  await button(ada, "Resign").click();
  await says(again, "ada resigned");
  await leaveLobby(ada);
  await button(ada, "Play").waitFor();
});

story("a tab that is frozen in the background still answers pings", [], async (lab, context) => {
  const relay = new Relay();
  context.after(() => relay.close());
  lab.origin = await relay.listen(lab.port);
  const page = await lab.player({ name: "ada", vs: "ai" });
  await move(page, 1, 1);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Page.setWebLifecycleState", { state: "frozen" });
  await once(relay, "pong");
  await devtools.send("Page.setWebLifecycleState", { state: "active" });
  await says(page, "Your move");
});

story("two browsers play a tournament, which the wall shows", [], async (lab) => {
  lab.instructor("tournament", "open", "cup");
  const wall = await lab.open("/wall/");
  const evil = "<img src=//x.test onerror=a()>";
  const pages = [
    await lab.player({ name: "ada", room: "cup" }),
    await lab.player({ name: evil, room: "cup" }),
  ];
  await pages[0].getByText("you are in, 2 entered").waitFor();
  await wall.getByText("--room cup").waitFor();
  await wall.getByText("/?room=cup").waitFor();
  lab.instructor("tournament", "start", "cup");
  await says(pages[0], `playing ${evil}.`);
  await wall.locator("figure").getByText(evil).waitFor();
  await assertAccessible(wall);
  const result = await lookOutFor(pages[1], "#status", "It looks like X wins!");
  const winner = await lookOutFor(wall, "figure .winner", "ada");
  await playOut(pages);
  await Promise.all([result(), winner()]);
  await pages[1].getByText("Rank 2 of 2").waitFor();
  await pages[0].getByText("Rank 1 of 2").waitFor();
  await says(pages[1], "You are X");
  await playOut(pages);
  for (const page of [...pages, wall]) {
    await page.getByRole("row", { name: `1 ${evil} 1` }).waitFor();
    assert.equal(await page.locator("img[onerror]").count(), 0);
  }
  await wall.getByText(`ada beat ${evil}`).waitFor();
  assert.match(await pages[0].locator("tr[aria-current]").textContent(), /^1ada/);
  await assertAccessible(pages[0]);
  await lab.restart(() => says(wall, "Reconnecting"));
  await wall.reload();
  await wall.locator("#final").getByText(evil).waitFor();
});

story("an arena's time left is on the wall and on the player's page", [], async (lab) => {
  lab.instructor("tournament", "open", "cup", "--for", "50m");
  await lab.terminal("--name", "bob", "--room", "cup").expect("Waiting for");
  const page = await lab.player({ name: "ada", room: "cup" });
  await says(page, "Waiting for");
  lab.instructor("tournament", "start", "cup");
  await page.getByText(/^Rank 1 of 2, points 0\. Time left: 4\d:\d\d\.$/).waitFor();
  await (await lab.open("/wall")).getByText(/4\d:\d\d left/).waitFor();
});

story("an open wall loads a new QR code when the address changes", [], async (lab) => {
  const wall = await lab.open("/wall");
  await wall.locator("#url").getByText("127.0.0.1").waitFor();
  const before = await wall.locator("#qr").screenshot();
  const loaded = wall.waitForResponse(/qr\.svg.*moved/, { timeout: 0 });
  await lab.restart(() => (lab.flags = ["--advertise", "moved.test"]));
  await loaded;
  await wall.locator("#url").getByText("moved.test").waitFor();
  assert.notDeepEqual(await wall.locator("#qr").screenshot(), before);
});

story(
  "both pages ask for the password, and the wall shows nothing private",
  ["--password", "hoot"],
  async (lab) => {
    const page = await lab.player({ name: "ada", room: "hideaway" });
    await says(page, "needs a password");
    await page.getByLabel("Password").fill("hoot");
    await button(page, "Play").click();
    await says(page, "Waiting for");
    assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), /hoot/);
    const wall = await lab.open("/wall");
    for (const word of ["toot", "hoot"]) {
      await says(wall, word === "toot" ? "needs its password" : "wrong password");
      await wall.getByLabel("Password").fill(word);
      await button(wall, "Show the room").click();
    }
    await wall.getByText("ada").waitFor();
    await wall.reload();
    await wall.getByText("ask the instructor").waitFor();
    await wall.getByText(`ttt join 127.0.0.1:${lab.port}`).waitFor();
    assert.doesNotMatch(await wall.content(), /hoot|hideaway/);
  },
);

story("the largest board fits a small phone, and takes a touch", [], async (lab) => {
  const phone = await lab.device({
    viewport: { width: 360, height: 640 },
    hasTouch: true,
    isMobile: true,
  });
  const page = await lab.open(`/?vs=ai&size=15&name=${"W".repeat(32)}`, phone);
  await button(page, "Play").tap();
  await ready(page);
  const before = await page.locator("#board").boundingBox();
  await button(page, "row 14 column 14").tap();
  await says(page, "Touch it again");
  assert.deepEqual(await page.locator("#board").boundingBox(), before);
  await button(page, "row 14 column 14").tap();
  await says(page, "O took");
  assert.deepEqual(await page.locator("#board").boundingBox(), before);
  const { x, y, width, height } = await button(page, "row 14 column 14 X").boundingBox();
  assert.ok(x + width <= 360.5 && y + height <= 640 && width > 23.9);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await page.setViewportSize({ width: 640, height: 360 });
  const sideways = await page.locator("#board").boundingBox();
  assert.ok(sideways.y + sideways.height <= 360.5);
});

story("a double click is one action", [], async (lab) => {
  const bob = lab.terminal("--name", "bob", "--room", "owls", "--first", "opponent", "--mark", "O");
  await bob.expect("Waiting for");
  bob.stdin.write("4\n5\ny\n");
  const page = await lab.open("/?name=ada&room=owls");
  await button(page, "Play").dblclick();
  await move(page, 0, 0);
  await move(page, 0, 1);
  await says(page, "Your move");
  await button(page, "row 0 column 2").dblclick({ delay: 30 });
  await says(page, "It looks like X wins!");
  await ready(page);
  assert.deepEqual(JSON.parse(lab.instructor("results", "--json"))[0].moves, [1, 4, 2, 5, 3]);
  assert.deepEqual(JSON.parse(lab.instructor("status", "--json")).matches, []);

  await page.goto(`${lab.origin}/?room=friend`);
  await button(page, "Play").waitFor();
  assert.equal(await page.locator("[name=room]").inputValue(), "friend");
});

story("a move stays pending when an older view crosses it on the way", [], async (lab) => {
  const page = await (await lab.device()).newPage();
  const held = new EventEmitter();
  await page.routeWebSocket(/socket/, (near) => {
    const far = near.connectToServer();
    let view;
    far.onMessage((text) => {
      if (JSON.parse(text).type === "view") view = JSON.parse(text);
      near.send(text);
    });
    near.onMessage((text) => {
      if (JSON.parse(text).type !== "move") return far.send(text);
      near.send(JSON.stringify({ ...view, remark: "An older view." }));
      held.once("release", () => far.send(text));
    });
  });
  await page.goto(`${lab.origin}/?name=ada&vs=ai`);
  await button(page, "Play").click();
  await button(page, "row 1 column 1").click();
  await says(page, "An older view.");
  assert.equal(await page.locator("#board .pending[aria-disabled=true]").count(), 1);
  held.emit("release");
  await says(page, "O took");
  await ready(page);
});

story("an entrant who resigns a game stays in the tournament", [], async (lab) => {
  lab.instructor("tournament", "open", "cup", "--games", "4");
  await lab.terminal("--name", "bob", "--room", "cup").expect("Waiting for");
  const page = await lab.player({ name: "ada", room: "cup", vs: "ai" });
  await says(page, "Waiting for");
  lab.instructor("tournament", "start", "cup");
  await says(page, "playing bob");
  await button(page, "Lobby").click();
  await button(page, "Resign").click();
  // The round robin cannot end without her, so its next game comes.
  await says(page, "You are");
  await page.getByText("Rank 2 of 2").waitFor();
});

/** ada closes her tab during a game. Returns bob's page, and her browser. */
async function closeATab(lab) {
  const device = await lab.device();
  const ada = await lab.player({ name: "ada", room: "owls" }, device);
  const bob = await lab.player({ name: "bob", room: "owls" });
  await says(ada, "You are");
  await ada.close();
  return { bob, device };
}

story("an absence is counted down", [], async (lab) => {
  const { bob } = await closeATab(lab);
  await bob.getByText(/ada is away: you win in 0:\d\d/).waitFor();
});

story("whoever stayed away too long is told of the loss", ["--grace", "1ms"], async (lab) => {
  const { bob, device } = await closeATab(lab);
  await says(bob, "ada stayed absent for too long");
  await says(await lab.player({ name: "ada" }, device), "ada stayed absent for too long");
});

story("an error marks its field, and a new password gets one", [], async (lab) => {
  const page = await lab.player({ name: "x".repeat(2000), vs: "human", level: "Perfect", size: 4 });
  await says(page, "32");
  await page.locator("[name=name][aria-invalid=true]:focus").fill("ada");
  await button(page, "Play").click();
  await says(page, "Waiting for");
  await lab.restart(() => (lab.flags = ["--password", "hoot"]));
  await page.locator("[name=password]:focus").fill("hoot");
  await button(page, "Play").click();
  await says(page, "Waiting for");
  await leaveLobby(page);
  assert.equal(await page.getByLabel("Password").inputValue(), "");
});

story("both pages work over HTTPS, behind nginx as the manual sets it up", [], async (lab) => {
  const origin = await startNginx(lab);
  await lab.restart(() => (lab.flags = ["--advertise", `${origin}/ttt/`]));
  lab.origin = `${origin}/ttt`;
  const device = await lab.device({ ignoreHTTPSErrors: true });
  await move(await lab.player({ name: "ada", vs: "ai" }, device), 1, 1);
  const wall = await lab.open("/wall", device);
  await wall.locator("figure").getByText("ada").waitFor();
  await wall.locator("#url").getByText(lab.origin).waitFor();
});

const marks = (page, board = "#board") =>
  page.locator(`${board} > *`).evaluateAll((all) => all.map((it) => it.dataset.mark).join(""));

story(
  "a result is said, and can be stepped through on the page and on the wall",
  [],
  async (lab) => {
    const bob = lab.terminal("--name", "bob", "--room", "owls", "--first", "me", "--mark", "O");
    await bob.expect("Waiting for");
    bob.stdin.write("1\n2\n3\ny\n");
    const page = await (await lab.device()).newPage();
    let sent = 0;
    page.on("websocket", (socket) => socket.on("framesent", () => (sent += 1)));
    await page.goto(`${lab.origin}/?name=ada&room=owls`);
    await button(page, "Play").click();
    await move(page, 2, 2);
    await says(page, "Your move");
    assert.match(await page.title(), /^Your move/);
    await move(page, 2, 1);
    await says(page, /^You lost.*bob made 3 in a row/);
    const before = sent;
    for (const key of ["ArrowLeft", "ArrowLeft", "ArrowRight", "ArrowLeft"])
      await page.keyboard.press(key);
    await button(page, "Previous move").click();
    await says(page, "Move 2 of 5: X took row 2 column 2. The game turned here: row 1 column 1");
    assert.equal(await marks(page), "O.......X");
    assert.equal(await page.locator("#board .better").getAttribute("aria-label"), "row 1 column 1");
    assert.equal(sent, before);
    await assertAccessible(page);

    const wall = await lab.open("/wall");
    await button(wall, "bob beat ada").click();
    await button(wall, "Back").waitFor();
    await wall.keyboard.press("ArrowLeft");
    assert.equal(await marks(wall, "#large-board"), "OO.....XX");
    await assertAccessible(wall);
    await wall.keyboard.press("Escape");
    await button(page, "Play again").click();
    await button(page, "Next move").waitFor({ state: "hidden" });
    assert.equal(await marks(page), ".........");
    await wall.locator("#matches button").first().click();
    bob.stdin.write("5\n");
    await wall.locator("#caption").getByText("Move 1 of 1: O took row 1 column 1.").waitFor();
  },
);

story(
  "the same open pages play one tournament of each format, all of one word",
  [],
  async (lab) => {
    const wall = await lab.open("/wall");
    lab.instructor("tournament", "open", "cup");
    const pages = [
      await lab.player({ name: "ada", room: "cup" }),
      await lab.player({ name: "bob", room: "cup" }),
    ];
    const all = (check) => Promise.all(pages.map(check));
    await all((page) => says(page, "Waiting for"));
    for (const flags of [[], ["--for", "50m"], ["--knockout"], []]) {
      const isArena = flags[0] === "--for";
      lab.instructor("tournament", "open", "cup", ...flags);
      lab.instructor("tournament", "add", "cup", "--all");
      await all((page) => says(page, "Waiting for the tournament to start"));
      for (const page of pages)
        assert.equal(await page.locator("table, #board:visible").count(), 0);
      lab.instructor("tournament", "start", "cup");
      await wall
        .locator(flags[0] === "--knockout" ? "#bracket .pairing" : "figure")
        .getByText("ada")
        .waitFor();
      assert.equal(await wall.getByText("Final table").count(), 0);
      if (isArena) {
        await wall.getByText("/?room=cup").waitFor();
        lab.instructor("tournament", "stop", "cup");
      }
      if (flags[0] === "--knockout")
        await all((page) => page.locator("#score").getByText("the final").waitFor());
      const winner = await playOut(pages);
      if (!isArena) {
        // The next game takes the screen from someone who is stepping.
        await winner.keyboard.press("ArrowLeft");
        await says(winner, "You are O");
        await playOut(pages);
      }
      await all((page) => says(page, "The tournament cup is over"));
      await all((page) =>
        page
          .getByRole("row", { name: isArena ? /^1 \w+ 1 1 100%/ : /^1 \w+ 1 2 50%/ })
          .first()
          .waitFor(),
      );
      if (flags[0] === "--knockout") await all((page) => says(page, "on thinking time"));
      await wall
        .getByText(flags[0] === "--knockout" ? "is the champion of cup" : "Final table of cup")
        .first()
        .waitFor();
    }
  },
);

story("both pages work over the server's own TLS, through a restart", [], async (lab) => {
  const [cert, key] = [`${lab.home}/lab.crt`, `${lab.home}/lab.key`];
  const names = ["-subj", "/CN=lab", "-addext", `subjectAltName=DNS:${HOST}`];
  execFileSync(
    "openssl",
    ["req", "-x509", "-nodes", "-newkey", "rsa:2048", ...names, "-keyout", key, "-out", cert],
    { stdio: "ignore" },
  );
  await lab.restart(() => (lab.flags = ["--cert", cert, "--key", key]));
  const device = await lab.device({ ignoreHTTPSErrors: true });
  const page = await lab.player({ name: "ada", vs: "ai" }, device);
  assert.equal(await page.evaluate(() => location.protocol), "https:");
  await move(page, 1, 1);
  await lab.restart(() => says(page, "Reconnecting"));
  await says(page, "Your move");
  const wall = await lab.open("/wall", device);
  await wall.locator("figure").getByText("ada").waitFor();
  await wall.getByText(`ttt join tls://${HOST}:${lab.port}`).waitFor();
});

story("a pause and a line show on the page and on the wall, and stay text", [], async (lab) => {
  lab.terminal("--name", "bob", "--room", "owls", "--first", "opponent");
  const page = await lab.player({ name: "ada", room: "owls" });
  const wall = await lab.open("/wall");
  await says(page, "Your move");
  await ready(page);
  lab.instructor("pause", "<b>Look up</b>");
  await says(page, "Paused.");
  await ready(page);
  await button(page, "row 1 column 1").click();
  await says(page, "You can move when the instructor goes on.");
  for (const one of [page, wall])
    await one.getByText("Paused by the instructor: <b>Look up</b>").waitFor();
  lab.instructor("resume");
  lab.instructor("say", "Two minutes left");
  for (const one of [page, wall]) await one.getByText("Instructor: Two minutes left").waitFor();
  await move(page, 1, 1);
});

story(
  "the wall opens a pairing after a restart, and closes it for a ban or a password",
  [],
  async (lab) => {
    const pages = [
      await lab.player({ name: "ada", vs: "ai" }),
      await lab.player({ name: "bob", vs: "ai" }),
    ];
    await Promise.all(pages.map((page) => says(page, "playing AI")));
    lab.instructor("knockout");
    await says(pages[0], "playing bob");
    await says(await playOut(pages), "You are O");
    await playOut(pages);
    await says(pages[0], "The tournament cup is over");
    await lab.restart(() => {});
    const wall = await lab.open("/wall");
    const final = wall.getByRole("button", { name: /1.*1.*time: [\d.]+ s to [\d.]+ s/ });
    await final.click();
    await button(wall, "Game 2 of 2: show the other").click();
    await button(wall, "Game 1 of 2: show the other").waitFor();
    await lab.restart(() => (lab.flags = ["--password", "hoot"]));
    await wall.getByLabel("Password").fill("hoot");
    await button(wall, "Show the room").click();
    await final.click();
    await wall.locator("#large-names").getByText("bob").waitFor();
    lab.instructor("kick", "bob", "--ban");
    await wall.locator("#enlarged").waitFor({ state: "hidden" });
    await wall.getByText("bob").first().waitFor({ state: "detached" });
  },
);

story("the wall's page stays under the pointer and in a pause", [], async (lab) => {
  const players = Array.from({ length: 31 }, (_, number) =>
    lab.terminal("--name", `p${number}`, "--vs", "ai"),
  );
  await Promise.all(players.map((player) => player.expect("Your move")));
  const wall = await (await lab.device()).newPage();
  let hold;
  wall.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => (hold = JSON.parse(payload).hold)),
  );
  await wall.goto(`${lab.origin}/wall`);
  await wall.locator("#matches button").first().hover();
  await until(() => hold > 0);
  lab.instructor("pause");
  await wall.getByText("Paused by the instructor.").waitFor();
  await wall.getByText(`page ${hold} of 2`).waitFor();
  const other = 3 - hold;
  await button(wall, "Next page").click();
  await wall.getByText(`page ${other} of 2`).waitFor();
  assert.equal(hold, other);
  lab.instructor("resume");
  await until(() => hold === null);

  // An enlarged game goes on while its page is not the one behind it.
  await wall.locator("#matches button").first().click();
  const name = await wall.locator("#large-names span").first().textContent();
  await wall.waitForFunction(
    (name) =>
      ![...document.querySelectorAll("#matches span")].some((span) => span.textContent === name),
    name,
  );
  players[Number(name.slice(1))].stdin.write("5\n");
  await wall.locator("#caption").getByText("Move 2 of 2").waitFor({ timeout: 4000 });
});

story("a final that is enlarged in its first game goes on to the champion", [], async (lab) => {
  const pages = [
    await lab.player({ name: "ada", vs: "ai" }),
    await lab.player({ name: "bob", vs: "ai" }),
  ];
  await Promise.all(pages.map((page) => says(page, "playing AI")));
  lab.instructor("knockout");
  const wall = await lab.open("/wall");
  await wall.locator("button.pairing").click();
  await wall.locator("#pairing").getByText("Points:").waitFor();
  await says(await playOut(pages), "You are O");
  await button(wall, "Game 2 of 2: show the other").waitFor();
  assert.equal(await wall.locator("#large-names .winner").count(), 0);
  await playOut(pages);
  await wall.getByText(/champion of cup, with less thinking time: [\d.]+ s against/).waitFor();
  await wall.locator("#caption").getByText("made 3 in a row").waitFor();
  const [[{ winner }]] = JSON.parse(
    lab.instructor("tournament", "standings", "cup", "--bracket", "--json"),
  );
  assert.equal(await wall.locator("#large-names .winner span").textContent(), winner);
  await assertAccessible(wall);
});
