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
    await expect
      .poll(() => blackboard(page).innerText())
      .toMatch(/No duplicate charge[\s\S]+paid, \$49\.00 refunded\./);
    expect(problems).toEqual([]);

    playground.child.kill("SIGINT");
    expect((await playground.ended).code).toBe(0);
  },
  120_000,
);
