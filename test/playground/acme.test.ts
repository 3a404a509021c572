import { expect, onTestFinished, test } from "vitest";
import { backline } from "../cli/backline.ts";
import { ACME } from "../support/bot.ts";
import { scratchFolder } from "../support/scratch.ts";
import {
  actAs,
  blackboard,
  budget,
  chromiumPath,
  ephemerals,
  fillIn,
  goTo,
  launchBrowser,
  message,
  modal,
  openPlayground,
  post,
  press,
  submit,
  thread,
} from "./browser.ts";

test.skipIf(!chromiumPath)(
  "in a browser, a support agent is refused, a lead approves, and Acme gets one refund and one cancellation",
  async () => {
    const playground = backline(await scratchFolder(), ["playground"]);
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    await expect.poll(() => playground.output.stdout, { timeout: 60_000 }).toContain("http://127.0.0.1:");
    const { page, problems } = await openPlayground(browser, /http:\S+/.exec(playground.output.stdout)?.[0] ?? "");

    await post(page, ACME);
    await press(thread(page), /^Approve/);
    await expect
      .poll(() => ephemerals(thread(page)).allInnerTexts())
      .toEqual([expect.stringContaining("Only an approver")]);
    await expect.poll(() => blackboard(page).innerText()).toMatch(/kb-201[\s\S]+kb-101/);
    await expect.poll(() => budget(page).innerText()).toContain("2 of 4");

    await actAs(page, "Lead");
    await press(thread(page), /^Approve/);
    expect(await modal(page).getByLabel("Refund on INV-10426, in USD").inputValue()).toBe("49");
    await submit(page);

    const done = async () =>
      (await message(thread(page), /Approved by/).innerText()).match(/(Refund|Cancel) .+: done/g);
    await expect
      .poll(done)
      .toEqual(["Refund $49.00 on invoice INV-10426: done", "Cancel the Starter subscription sub_acme_1: done"]);
    expect(
      await thread(page)
        .getByRole("button", { name: /^Approve/ })
        .count(),
    ).toBe(0);

    // The billing records agree: asked again, they show that one refund and nothing left to propose.
    await goTo(page, "support");
    await post(page, ACME);
    await expect.poll(() => blackboard(page).innerText()).toMatch(/We refunded \$49\.00 on/);

    // An agent proposes a part of a charge, and a lead approves it.
    await actAs(page, "Support agent");
    await goTo(page, "support");
    await post(page, "billing@harbor.example asks where to download invoice INV-10381");
    await press(thread(page), "Propose…");
    await fillIn(page, { Amount: "30.50", "Why?": "We promised it on the call." });
    await submit(page);
    await actAs(page, "Lead");
    await press(thread(page), /^Approve/);
    expect(await modal(page).innerText()).toMatch(/proposes:[\s\S]+We promised it on the call/);
    await submit(page);
    await expect.poll(() => thread(page).innerText()).toContain("We have refunded $30.50 on invoice INV-10381.");
    expect(problems).toEqual([]);

    playground.child.kill("SIGINT");
    expect((await playground.ended).code).toBe(0);
  },
  120_000,
);
