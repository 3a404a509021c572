import { describe, expect, test } from "vitest";
import * as ui from "./browser.ts";
import { plain } from "./small-app.ts";
import { shareBrowser, TICKET } from "./small-playground.ts";

describe.skipIf(!ui.chromiumPath)("the playground in Chromium", () => {
  const start = shareBrowser();

  test("an example becomes a ticket, whose thread opens beside a blackboard that keeps up", async () => {
    const { page, inspection } = await start();

    await ui.press(ui.channel(page), TICKET);
    await page.keyboard.press("Enter");

    const card = await ui.message(ui.thread(page), "Refund $149.00").innerText();
    expect(card).toContain("@Lee, Acme was charged twice for in_1042.");
    expect(card).toContain("🔍 Found by Billing · Nov");
    await ui.channel(page).getByRole("link", { name: "1 reply" }).waitFor();

    await ui.blackboard(page).getByText("0 facts").waitFor();
    inspection.facts.push({ value: "The plan is Team", source: "CRM", foundBy: ["Billing"], disputed: true });
    inspection.budget.push({ label: "Spend", used: 2, limit: 5, text: "$2 of $5" });
    expect(await ui.blackboard(page).getByRole("listitem").innerText()).toMatch(/Disputed.*Team.*CRM.*Billing/s);
    expect(await ui.budget(page).getByRole("progressbar", { name: "Spend" }).getAttribute("value")).toBe("2");
  });

  test("a refusal is seen only by the person refused", async () => {
    const { page } = await start();
    await ui.post(page, TICKET);

    await ui.press(ui.thread(page), /^Approve/);
    expect(await ui.ephemerals(ui.thread(page)).innerText()).toContain("Only a lead can approve this.");
    expect(await ui.ephemerals(ui.channel(page)).count()).toBe(0);

    await ui.actAs(page, "Finance");
    await ui.reply(page, "Looking");
    await ui.message(ui.thread(page), /Fran.*Looking/).waitFor();
    expect(await ui.ephemerals(ui.thread(page)).count()).toBe(0);
  });

  test("a form shows Slack's errors and then the app's, keeps what was typed, and submits", async () => {
    const { page, refunds } = await start();
    await ui.post(page, TICKET);
    await ui.actAs(page, "Lead");
    await ui.press(ui.thread(page), /^Approve/);
    await ui.press(ui.modal(page), "Cancel");
    await ui.press(ui.thread(page), /^Approve/);
    expect(await ui.modal(page).getByLabel("Amount").inputValue()).toBe("149");
    await ui.modal(page).getByText("At most $149.").waitFor();

    await ui.submit(page);
    await ui.modal(page).getByText("Please complete this required field.").waitFor();
    await ui.fillIn(page, { Amount: "200", Reason: "Duplicate", Decision: "Reject", Tell: ["Finance", "Sales"] });
    await ui.submit(page);
    await ui.modal(page).getByText("That is more than was charged.").waitFor();
    await ui.fillIn(page, { Amount: "100" });
    await ui.submit(page);

    await ui.modal(page).waitFor({ state: "hidden" });
    expect(refunds).toEqual(["reject 100 duplicate finance,sales"]);
  });

  test("markup stays text, whether a person typed it or the app quotes it, and a script link is dead", async () => {
    const { page, app } = await start();
    const markup = "<img src=x> <b>bold</b> <https://example.com|here> &lt;";
    const ts = await ui.post(page, markup);
    const quoted = markup.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
    const text = `Quoted: ${quoted} <javascript:alert(1)|dead> at 10:30:15 :no_such_emoji: in snake_case_name`;
    await app.client.chat.postMessage({ channel: "C0SUPPORT", thread_ts: ts, text });

    expect(await ui.message(ui.channel(page), "bold").innerText()).toContain(markup);
    expect(await ui.message(ui.thread(page), "Quoted").innerText()).toContain(
      `${markup} dead at 10:30:15 :no_such_emoji: in snake_case_name`,
    );
    expect(await ui.thread(page).locator("a, b, img:not(.avatar)").count()).toBe(0);
  });

  test("a person can use a command and the shortcut, and edit and delete their message", async () => {
    const { page, slack } = await start();
    await ui.command(page, "/backline status");
    await ui.message(ui.channel(page), "You asked for status.").waitFor();
    const ts = await ui.post(page, "Refund Acme & Co");
    const own = ui.channel(page).getByRole("article", { name: "Sam" });

    await ui.chooseFromMenu(own, "Make a ticket");
    await ui.message(ui.channel(page), "Made a ticket of: Refund Acme & Co").waitFor();
    await ui.chooseFromMenu(own, "Edit message");
    await page.keyboard.type(", please\n");
    await own.getByText("(edited)").waitFor();
    expect(slack.thread("C0SUPPORT", ts)[0]?.text).toBe("Refund Acme &amp; Co, please");
    await ui.chooseFromMenu(own, "Delete message");
    await ui.message(ui.channel(page), "This message was deleted.").waitFor();
  });

  test("Home is each person's own, is redrawn when published again, and its buttons and links work", async () => {
    const { app, page, slack } = await start();
    await ui.post(page, TICKET);
    await ui.goTo(page, "Home");
    await ui.home(page).getByText("@Sam").waitFor();
    await ui.actAs(page, "Lead");
    await ui.home(page).getByText("@Lee").waitFor();

    await ui.press(ui.home(page), /^Approve/);
    await ui.modal(page).waitFor();
    await page.keyboard.press("Escape");
    await ui.home(page).getByRole("link", { name: "BL-1" }).click();

    await ui.message(ui.thread(page), TICKET).waitFor();

    await ui.goTo(page, "Home");
    await expect.poll(() => slack.calls.filter(({ method }) => method === "views.publish")).toHaveLength(3);
    const blocks = [{ type: "section", text: plain("Nothing is waiting") }];
    await app.client.views.publish({ user_id: "U0LEAD", view: { type: "home", blocks } });
    await ui.home(page).getByText("Nothing is waiting").waitFor();
  });

  test("a chart's bars are to scale and in the axis's order, and a pie names its shares", async () => {
    const { app, page } = await start();
    const data = [
      { label: "W2", value: 100 },
      { label: "W1", value: 300 },
    ];
    await app.client.chat.postMessage({
      channel: "C0SUPPORT",
      text: "Report",
      blocks: [
        {
          type: "data_visualization",
          title: "Cost",
          chart: { type: "bar", series: [{ name: "Team", data }], axis_config: { categories: ["W1", "W2"] } },
        },
        { type: "data_visualization", title: "Share", chart: { type: "pie", segments: data } },
      ],
    });

    const plot = page.getByRole("figure", { name: "Cost" }).getByRole("img", { name: "W1: Team 300; W2: Team 100" });
    const height = async (bar: number) => Number(await plot.locator("rect").nth(bar).getAttribute("height"));
    expect((await height(0)) / (await height(1))).toBeCloseTo(3);
    const legend = page.getByRole("figure", { name: "Share" }).getByRole("listitem");
    expect(await legend.allInnerTexts()).toEqual(["W2: 100 (25%)", "W1: 300 (75%)"]);
  });
});
