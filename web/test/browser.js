/** Starts Chromium and a loopback server, and drives the page as a person would. */
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { context } from "esbuild";
import { chromium } from "playwright-core";
import { load } from "tileway";
import { root, scratch } from "./support.js";

const { tileCentre } = await load();

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const places = process.env.PATH.split(delimiter).flatMap((folder) =>
    names.map((name) => join(folder, name)),
  );
  const found = process.env.CHROMIUM ?? places.find(existsSync);
  if (!found) throw new Error("install Chromium (apt-get install chromium), or set CHROMIUM");
  return found;
}

export async function startBrowser() {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
    ],
  });
  const server = await context({});
  const { port } = await server.serve({ servedir: join(root, "web"), host: "127.0.0.1", port: 0 });
  const origin = `http://127.0.0.1:${port}`;
  /** Script errors, and requests to anywhere else. */
  const faults = [];
  return {
    origin,
    faults,
    async open(options = {}, address = `${origin}/site/`) {
      const page = await browser.newPage({ viewport: { width: 1280, height: 860 }, ...options });
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      page.on("request", (request) => {
        if (/^http/.test(request.url()) && !request.url().startsWith(origin))
          faults.push(request.url());
      });
      await page.goto(address);
      const driver = new Driver(page);
      await driver.settle();
      return driver;
    },
    async stop() {
      await browser.close();
      await server.dispose();
    },
  };
}

class Driver {
  constructor(page) {
    this.page = page;
  }

  async settle() {
    await this.page.locator('#map[aria-busy="false"]').waitFor();
  }

  async text(id) {
    await this.settle();
    return this.page.locator(`#${id}`).textContent();
  }

  async cost() {
    return Number((await this.text("outcome")).replace(/Cost |,/g, ""));
  }

  async waitForText(id, text) {
    await this.page.locator(`#${id}`, { hasText: text }).waitFor();
  }

  /** Drops files, given as { name: text }, on the page. */
  async drop(files) {
    await this.page.evaluate((entries) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of entries) dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(
        new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }),
      );
    }, Object.entries(files));
  }

  async load(name, text) {
    await this.drop({ [name]: text });
    await this.waitForText("name", name);
  }

  /** Where a tile is on the screen while the flat map is fitted to the view. */
  async pointOf(tile) {
    const [width, height] = (await this.text("name")).match(/(\d+) × (\d+)$/).slice(1);
    const grid = await this.page.locator("#grid").inputValue();
    const box = await this.page.locator("#map").boundingBox();
    const edges = [0, 1, width - 2, width - 1].flatMap((x) =>
      [0, 1, height - 2, height - 1].map((y) => tileCentre(grid, [x, y])),
    );
    const [xs, ys] = [0, 1].map((axis) => edges.map((centre) => centre[axis]));
    const span = (values) => Math.max(...values) - Math.min(...values) + 1.4;
    const middle = (values) => (Math.max(...values) + Math.min(...values)) / 2;
    const margin = 28;
    const scale = Math.min((box.width - margin) / span(xs), (box.height - margin) / span(ys), 160);
    const [x, y] = tileCentre(grid, tile);
    return {
      x: box.x + box.width / 2 + (x - middle(xs)) * scale,
      y: box.y + box.height / 2 + (y - middle(ys)) * scale,
    };
  }

  async hover(tile) {
    const { x, y } = await this.pointOf(tile);
    await this.page.mouse.move(x, y);
  }

  async drag(from, to) {
    await this.hover(from);
    await this.page.mouse.down();
    await this.hover(to);
    await this.page.mouse.up();
  }

  /** Presses a button and keeps what it downloads in the scratch folder. */
  async download(selector) {
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.page.click(selector),
    ]);
    const name = download.suggestedFilename();
    await download.saveAs(join(scratch, name));
    return { name, bytes: readFileSync(join(scratch, name)) };
  }

  async pixels() {
    await this.settle();
    return this.page.evaluate(() => document.getElementById("map").toDataURL());
  }
}
