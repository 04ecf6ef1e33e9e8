/** The page in Chromium. The costs that it shows are checked against the program. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { startBrowser } from "./browser.js";
import { grids, program, root, scratchFile } from "./support.js";

const browser = await startBrowser();
const desk = await browser.open();
const { page } = desk;
after(() => browser.stop());
afterEach(() => assert.deepEqual(browser.faults.splice(0), []));

const title = "Tileway map: --grid square4 --values height --from 0,2 --to 7,2\n";
const blank = `${title}${"........\n".repeat(5)}`;
const walled = `${"...#....\n".repeat(4)}........\n`;

async function assertCost(driver, ...words) {
  const { cost } = JSON.parse(program("path", ...words, "--json"));
  const shown = await driver.cost();
  assert.ok(Math.abs(shown - cost) < 0.001, `the page shows ${shown}, the program ${cost}`);
}

/** Checks the page against a map written out here, between the ends that the page shows. */
async function assertCostOn(driver, text, ...flags) {
  const [from, to] = (await driver.text("ends")).split(" → ");
  await assertCost(driver, scratchFile("expected.txt", text), "--from", from, "--to", to, ...flags);
}

test("each example saves as a file in which the program finds the cost shown", async () => {
  for (const preset of ["paper", "maze", "marsh", "large", "empty", "highlands"]) {
    await page.selectOption("#preset", preset);
    await desk.download("#save");
    const command = (await desk.text("message-text")).split("tileway path ")[1];
    await assertCost(desk, ...command.split(" "));
  }
});

test("painting, dragging, changing the grid and undoing", async () => {
  await desk.load("blank.txt", blank);
  await desk.drag([3, 0], [3, 3]);
  await assertCostOn(desk, walled);
  await desk.drag([7, 2], [6, 0]);
  assert.equal(await desk.text("ends"), "0,2 → 6,0");
  for (const grid of [...grids].reverse()) {
    await page.selectOption("#grid", grid);
    await assertCostOn(desk, walled, "--grid", grid);
    await desk.hover([5, 3]);
    assert.match(await desk.text("cursor"), /^Tile 5,3/);
  }
  await desk.drag([3, 4], [3, 4]);
  assert.equal(await desk.text("outcome"), "No path");
  for (let step = 0; step < grids.length + 3; step++) await page.keyboard.press("Control+z");
  assert.equal(await desk.cost(), 7);
  await page.click("#redo");
  await assertCostOn(desk, walled);
});

test("costs and heights together are saved as two files, and come back", async () => {
  await desk.load("both.txt", blank);
  await page.check("#tool-cost");
  await desk.drag([2, 0], [2, 4]);
  await page.check("#tool-height");
  await page.fill("#height-value", "4");
  await desk.drag([5, 0], [5, 4]);
  await page.check("#tool-wall");
  const costs = scratchFile("costs.txt", "11511111\n".repeat(5));
  await assertCostOn(desk, ".....4..\n".repeat(5), "--costs", costs);

  await page.click("#save");
  const files = [
    await desk.download("text=Save both.txt"),
    await desk.download("text=Save both-costs.txt"),
  ];
  await assertCost(desk, ...(await page.textContent("dialog code")).split(" ").slice(2));
  await page.click("text=Close");
  await desk.load("blank.txt", blank);
  await desk.drop({ [files[0].name]: String(files[0].bytes) });
  await desk.waitForText("message", "open both files together");
  await desk.drop(
    Object.fromEntries(files.reverse().map(({ name, bytes }) => [name, String(bytes)])),
  );
  await desk.waitForText("name", "both.txt");
  assert.equal(await desk.cost(), 17);
  assert.equal((await desk.download("#picture")).bytes.toString("latin1", 1, 4), "PNG");
});

test("real numbers, and a map as wide as its title, survive saving", async () => {
  for (const text of [
    `${title.replace("height", "cost").replace("7,2", "2,2")}${"1.5\t20\t3\n".repeat(3)}`,
    `${title}${`${".".repeat(93)}\n`.repeat(3)}`,
  ]) {
    await desk.load("first.txt", text);
    const { name, bytes } = await desk.download("#save");
    await assertCost(
      desk,
      ...(await desk.text("message-text")).split("tileway path ")[1].split(" "),
    );
    const cost = await desk.cost();
    await desk.load(`again-${name}`, String(bytes));
    assert.equal(await desk.cost(), cost);
  }
});

test("a Moving AI map opens, a doubtful file asks, and a bad one changes nothing", async () => {
  const octile = "type octile\r\nheight 3\r\nwidth 4\r\nmap\r\n....\r\n.@T.\r\n....\r\n";
  await page.setInputFiles("#file", scratchFile("arena.map", octile));
  await desk.waitForText("name", "arena.map");
  await assertCostOn(desk, octile);

  await desk.drop({ "bits.txt": "0010\n0000\n" });
  await page.click("text=1 is a wall");
  await desk.waitForText("name", "bits.txt");
  await assertCostOn(desk, "..#.\n....\n");

  const before = await desk.cost();
  const name = "<img src=x onerror=alert(1)>.txt";
  const bad = {
    "line 2": "...\n.?.\n...\n",
    "off the map": `${title}..\n`,
    ladder: blank.replace("--grid", "--climb ladder --grid"),
  };
  for (const [cause, text] of Object.entries(bad)) {
    await desk.drop({ [name]: text });
    await desk.waitForText("message", cause);
    assert.ok((await desk.text("message-text")).includes(name));
    assert.equal(await desk.cost(), before);
  }
  await desk.load(name, blank);
  assert.equal(await page.locator("img[src=x]").count(), 0);
});

test("a link carries the map, and a bad one changes nothing", async () => {
  await page.selectOption("#preset", "highlands");
  await page.click("#share");
  const link = await page.inputValue("#link");
  await page.click("text=Close");
  const other = await browser.open({}, link);
  await other.waitForText("name", "Shared map");
  assert.equal(await other.pixels(), await desk.pixels());

  const bad = {
    damaged: link.slice(0, -9),
    "version v2": link.replace("#v1", "#v2"),
    "not a link": link.replace(/#.*/, "#%zz"),
  };
  for (const [cause, address] of Object.entries(bad)) {
    await other.page.goto(address);
    await other.waitForText("message", cause);
    assert.equal(await other.cost(), await desk.cost());
  }
  await other.page.close();
  await page.selectOption("#preset", "large");
  await page.click("#share");
  await desk.waitForText("message", "too large for a link");
});

test("a link and a saved map of version 1 still open, also from a file", async () => {
  const sample = (name) => readFileSync(join(root, "web/test/samples", name), "utf8");
  const address = `${pathToFileURL(join(root, "web/site/index.html"))}#${sample("link-v1.txt").trim()}`;
  const local = await browser.open({}, address);
  await local.waitForText("name", "Shared map · 4 × 3");
  const flags = ["--grid", "hex-odd-r", "--climb", "linear:2,0"];
  await assertCostOn(
    local,
    "01#0\n0230\n0010\n",
    "--costs",
    scratchFile("costs.txt", "11#1\n1121\n1511\n"),
    ...flags,
  );
  assert.equal(await local.page.isChecked("#layer-memo"), true);
  await local.load("saved.txt", sample("saved-v1.txt"));
  await assertCostOn(local, "01#0\n0230\n0010\n", ...flags);
  await local.page.close();
});

test("layers, playback and the comparison", async () => {
  await page.selectOption("#preset", "empty");
  await page.uncheck("#layer-cheapest");
  const pictures = new Set([await desk.pixels()]);
  for (const layer of ["explored", "memo", "directions", "cheapest", "range", "tilt"]) {
    await page.check(`#layer-${layer}`);
    pictures.add(await desk.pixels());
  }
  assert.equal(pictures.size, 7);
  await page.fill("#budget", "2");
  // 19 steps across and 7 up, in any order.
  assert.equal(await desk.text("details"), "26 steps · 657,800 cheapest paths · 13 tiles in range");

  await page.selectOption("#preset", "maze");
  const cost = await desk.cost();
  await page.locator('#comparison[aria-busy="false"]').waitFor();
  const costs = await page.locator("#comparison td:nth-of-type(1)").allTextContents();
  assert.deepEqual(costs.map(Number), Array(6).fill(cost));
  for (const count of [1, 2]) {
    await page.click("#step");
    assert.match(await desk.text("progress"), new RegExp(`^${count} of`));
  }
  assert.equal(await desk.text("outcome"), "Searching…");
  await page.fill("#position", String((await page.getAttribute("#position", "max")) - 30));
  await page.click("#play");
  await desk.waitForText("outcome", `Cost ${cost}`);
});

test("the path follows a drag on a 512 × 512 map, before the button is let go", async () => {
  await page.selectOption("#preset", "large");
  const { bytes } = await desk.download("#save");
  await page.click("#dismiss");
  const before = await desk.text("ends");
  await desk.hover(before.split(" → ")[1].split(",").map(Number));
  await page.mouse.down();
  for (const x of [200, 230, 260]) await desk.hover([x, 250]);
  assert.notEqual(await desk.text("ends"), before);
  await assertCostOn(desk, bytes, "--grid", "square8", "--climb", "linear:2,0");
  await page.mouse.up();
});

test("the pointer finds its tile when tilted, zoomed and panned", async () => {
  await page.selectOption("#preset", "highlands");
  await desk.settle();
  const { x, y, width, height } = await page.locator("#map").boundingBox();
  // Wheel events carry whole pixels only.
  const middle = [x + width / 2, y + height / 2].map(Math.round);
  await page.mouse.move(...middle);
  const before = await desk.text("cursor");
  const fitted = await desk.pixels();
  await page.mouse.wheel(0, -300);
  await page.waitForFunction((old) => document.getElementById("map").toDataURL() !== old, fitted);
  await page.mouse.down({ button: "right" });
  await page.mouse.move(middle[0] + 150, middle[1] - 80);
  await page.mouse.up({ button: "right" });
  assert.equal(await desk.text("cursor"), before);
  await page.mouse.down();
  await page.mouse.up();
  assert.equal(await desk.text("cursor"), before.replace(/height.*/, "wall"));
});

test("the keyboard alone paints, moves the goal and zooms", async () => {
  await page.mouse.move(0, 0);
  await desk.load("keys.txt", blank);
  await page.focus("#map");
  const keys = "Right Right Right Down".split(" ").map((key) => `Arrow${key}`);
  for (const key of [...keys, "Space"]) await page.keyboard.press(key);
  await page.keyboard.down("Shift");
  for (let i = 0; i < 3; i++) await page.keyboard.press("ArrowUp");
  await page.keyboard.up("Shift");
  for (const key of ["ArrowRight", "g"]) await page.keyboard.press(key);
  assert.equal(await desk.text("ends"), "0,2 → 4,0");
  await assertCostOn(desk, walled);
  const fitted = await desk.pixels();
  await page.keyboard.press("+");
  assert.notEqual(await desk.pixels(), fitted);
  await page.keyboard.press("0");
  assert.equal(await desk.pixels(), fitted);
});

test("touch on a dark phone: one finger paints and drags, two only zoom", async () => {
  const phone = await browser.open({
    viewport: { width: 360, height: 740 },
    hasTouch: true,
    isMobile: true,
    colorScheme: "dark",
  });
  assert.equal(await phone.page.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.equal(await phone.page.getAttribute("html", "data-theme"), "dark");
  await phone.load("touch.txt", blank);
  const session = await phone.page.context().newCDPSession(phone.page);
  const touch = async (type, ...tiles) => {
    const touchPoints = await Promise.all(tiles.map((tile) => phone.pointOf(tile)));
    await session.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
  for (const [from, to] of [
    [
      [3, 0],
      [3, 3],
    ],
    [
      [7, 2],
      [7, 0],
    ],
  ]) {
    await touch("touchStart", from);
    await touch("touchMove", to);
    await touch("touchEnd");
  }
  await phone.waitForText("ends", "0,2 → 7,0");
  await assertCostOn(phone, walled);
  const fitted = await phone.pixels();
  await touch("touchStart", [3, 4]);
  await touch("touchStart", [3, 4], [5, 2]);
  await touch("touchMove", [2, 4], [6, 1]);
  await touch("touchEnd");
  await assertCostOn(phone, walled);
  assert.notEqual(await phone.pixels(), fitted);
  await phone.page.close();
});

test("the package loads in a browser with no bundler", async () => {
  await page.goto(`${browser.origin}/test/samples/plain.html`);
  await page.locator("body", { hasText: "found 4" }).waitFor();
});
