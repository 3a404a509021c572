import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type BrowserContext, chromium, type Locator, type Page } from "playwright-core";

export type Role = "Support agent" | "Lead" | "Finance";

// Without these, Chromium calls its maker's hosts at every start.
const OFFLINE_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** Undefined when there is none, for `describe.skipIf`. */
export const chromiumPath: string | undefined =
  process.env.CHROMIUM ||
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => [join(folder, "chromium"), join(folder, "chromium-browser")])
    .find((path) => existsSync(path));

export function launchBrowser(): Promise<Browser> {
  if (!chromiumPath) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to its path.");
  return chromium.launch({ executablePath: chromiumPath, args: OFFLINE_FLAGS });
}

/** `problems` collects what the page throws or logs as an error, which includes anything its policy blocks. */
export async function openPlayground(
  browser: Browser | BrowserContext,
  url: string,
): Promise<{ page: Page; problems: string[] }> {
  const page = await browser.newPage();
  await page.setViewportSize({ width: 1280, height: 800 });
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (entry) => entry.type() === "error" && problems.push(entry.text()));
  await page.goto(url);
  await page.getByRole("radiogroup", { name: "Acting as" }).waitFor();
  return { page, problems };
}

export const channel = (page: Page): Locator => page.getByRole("region", { name: /^#/ });
export const thread = (page: Page): Locator => page.getByRole("region", { name: "Thread" });
export const home = (page: Page): Locator => page.getByRole("region", { name: "Home" });
export const blackboard = (page: Page): Locator => page.getByRole("region", { name: "Blackboard" });
export const budget = (page: Page): Locator => page.getByRole("region", { name: "Budget" });
export const zendesk = (page: Page): Locator => page.getByRole("region", { name: "Zendesk" });
export const modal = (page: Page): Locator => page.getByRole("dialog");
export const composer = (pane: Locator): Locator => pane.getByRole("textbox", { name: /^(Message #|Reply)/ });

/** The newest message in that pane with those words. */
export function message(pane: Locator, words: string | RegExp): Locator {
  return pane.getByRole("article").filter({ hasText: words }).last();
}

export function ephemerals(pane: Locator): Locator {
  return pane.getByRole("article").filter({ hasText: "Only visible to you" });
}

export async function actAs(page: Page, role: Role): Promise<void> {
  await page.getByRole("radiogroup", { name: "Acting as" }).getByRole("radio", { name: role }).check();
}

export async function goTo(page: Page, place: "support" | "escalations" | "reports" | "Home"): Promise<void> {
  await page.getByRole("navigation").getByRole("link", { name: place }).click();
  await page.getByRole("region", { name: place }).waitFor();
}

/** Posts in the open channel, and returns the new message's ts once its thread is open. */
export async function post(page: Page, text: string): Promise<string> {
  const before = page.url();
  await type(channel(page), text);
  await page.waitForURL(({ href, hash }) => href !== before && hash.includes("/"));
  await thread(page).waitFor();
  return page.url().split("/").at(-1) ?? "";
}

export function reply(page: Page, text: string): Promise<void> {
  return type(thread(page), text);
}

export function command(page: Page, text: `/${string}`): Promise<void> {
  return type(channel(page), text);
}

/** Presses the newest button of that name, waiting for one to appear. */
export async function press(within: Locator, name: string | RegExp): Promise<void> {
  await within.getByRole("button", { name }).last().click();
}

export async function chooseFromMenu(message: Locator, item: string): Promise<void> {
  await press(message, "More actions");
  await message.getByRole("menuitem", { name: item }).click();
}

/** By label: the text to type, the label of the option to choose, or the labels of all the boxes to leave ticked. */
export async function fillIn(page: Page, entries: Record<string, string | string[]>): Promise<void> {
  for (const [label, entry] of Object.entries(entries)) {
    const control = modal(page).getByLabel(label, { exact: true });
    const kind = await control.evaluate((element) => element.localName);
    if (kind === "fieldset") await choose(control, [entry].flat());
    else if (kind === "select") await control.selectOption({ label: String(entry) });
    else await control.fill(String(entry));
  }
}

async function choose(group: Locator, labels: string[]): Promise<void> {
  for (const box of await group.getByRole("checkbox").all()) await box.uncheck();
  for (const label of labels) await group.getByLabel(label).check();
}

/** Presses the open modal's submit button, whatever it is called. */
export async function submit(page: Page): Promise<void> {
  await modal(page).locator("[type=submit]").click();
}

async function type(pane: Locator, text: string): Promise<void> {
  const box = composer(pane);
  await box.fill(text);
  await box.press("Enter");
}
