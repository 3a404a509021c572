import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { runCommand } from "../../src/cli/program.ts";
import { PACKAGE_DIR } from "../../src/common/package.ts";
import { testHost } from "../cli/in-process.ts";
import {
  actAs,
  channel,
  chromiumPath,
  fillIn,
  launchBrowser,
  message,
  openPlayground,
  post,
  press,
  reply,
  submit,
  thread,
  zendesk,
} from "./browser.ts";

describe.skipIf(!chromiumPath)("in a browser, with the real bot", { timeout: 120_000 }, () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  /** As `npm run playground` does in a clone. */
  async function open(...args: string[]): Promise<Page> {
    const { host, output, interrupt } = testHost(PACKAGE_DIR);
    const ended = runCommand(["playground", ...args], host);
    onTestFinished(async () => {
      interrupt();
      expect(await ended, output.stderr).toBe(0);
    });
    await expect.poll(() => output.stdout, { timeout: 60_000 }).toContain("http://127.0.0.1:");
    const { page, problems } = await openPlayground(browser, /http:\S+/.exec(output.stdout)?.[0] ?? "");
    onTestFinished(async () => {
      await page.close();
      expect(problems).toEqual([]);
    });
    return page;
  }

  const card = (page: Page): Promise<string> => thread(page).getByRole("article").nth(1).innerText();

  test("a follow-up question is answered below it, with its source", async () => {
    const page = await open();
    await post(page, "A customer's payment failed and their card was declined. What should they do?");
    await expect.poll(() => card(page)).toContain("kb-203");

    await reply(page, "Can they pay by PayPal instead?");

    await expect
      .poll(() => thread(page).getByRole("article").allInnerTexts())
      .toEqual([
        expect.stringContaining("payment failed"),
        expect.stringContaining("kb-203"),
        expect.stringContaining("PayPal instead?"),
        expect.stringMatching(/^(?=[\s\S]*kb-204)[\s\S]*We do not accept PayPal/),
      ]);
  });

  test("a correction changes the card to the right account", async () => {
    const page = await open();
    await post(page, "billing@acme.example needs a copy of their latest invoice. Where can they download it?");
    await expect.poll(() => card(page)).toMatch(/Likely answer · Acme Outfitters/);

    await reply(page, "Sorry, wrong one. It is billing@harbor.example, not Acme");

    await expect.poll(() => card(page)).toMatch(/Likely answer · Harbor Pet Co[\s\S]+kb-103/);
    expect(await card(page)).not.toContain("Acme");
  });

  test("an outage becomes one incident, whose reply a card offers until a lead ends it", async () => {
    const page = await open();
    await press(channel(page), "Play an outage");
    const incident = message(channel(page), "INC-1");
    await expect.poll(() => incident.innerText()).toMatch(/Incident INC-1: .+ 6 tickets/);

    await actAs(page, "Lead");
    await press(incident, "Write the reply…");
    await fillIn(page, { "The reply to customers": "We are fixing the Orders page." });
    await submit(page);
    await incident.getByRole("link", { name: "BL-1", exact: true }).click();
    await expect.poll(() => card(page)).toMatch(/Dunmore Tea[\s\S]+We are fixing the Orders page/);

    await thread(page).getByRole("link", { name: "INC-1" }).click();
    await press(thread(page), "It is over…");
    await submit(page);
    await expect.poll(() => incident.innerText()).toContain("INC-1 is over");
  });

  test("a linked Zendesk ticket gets a private note, and the card says what the agent sent", async () => {
    const page = await open();
    await press(channel(page), "Link a Zendesk ticket");
    await expect.poll(() => card(page)).toMatch(/Zendesk #1001[\s\S]+kb-111/);
    await expect.poll(() => zendesk(page).innerText()).toMatch(/Backline · private note[\s\S]+Draft reply/);

    await press(zendesk(page), "Use the draft");
    await press(zendesk(page), "Send reply");

    await expect.poll(() => card(page)).toContain("An agent sent the draft as it was.");
    await expect.poll(() => zendesk(page).innerText()).toMatch(/Sam Agent · public\s+Thanks for writing in/);
  });

  test("with --desk there is no outage to play and no stand-in helpdesk", async () => {
    const page = await open("--desk", ".");

    await channel(page).waitFor();
    expect(await page.getByRole("button", { name: /Play an outage|Zendesk/ }).count()).toBe(0);
  });
});
