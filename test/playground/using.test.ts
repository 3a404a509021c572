import type { Locator } from "playwright-core";
import { describe, expect, test } from "vitest";
import type { HostedFile } from "../../src/local/slack/types.ts";
import * as ui from "./browser.ts";
import { plain } from "./small-app.ts";
import { shareBrowser, TICKET } from "./small-playground.ts";

const channel = "C0SUPPORT";

const expectFocusOn = (element: Locator) => element.and(element.page().locator(":focus")).waitFor();
const card = (title: string, lines: number) => ({
  channel,
  text: title,
  blocks: [title, ...Array(lines).fill("A finding")].map((text) => ({ type: "section", text: plain(text) })),
});

/** Whether a person could see and touch the middle of it without scrolling. */
function inView(element: Locator): Promise<boolean> {
  return element.evaluate((node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return node.contains(node.ownerDocument.elementFromPoint(x + width / 2, y + height / 2));
  });
}

/** Playwright has no call for dropping or pasting a file, so the page makes the event. */
function handOver(target: Locator, how: "drop" | "paste", name: string): Promise<void> {
  return target.evaluate(
    (node, { how, name }) => {
      const { DataTransfer, DragEvent, ClipboardEvent } = node.ownerDocument.defaultView;
      const data = new DataTransfer();
      data.items.add(new File(["HTTP 500"], name));
      const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
      node.dispatchEvent(how === "drop" ? new DragEvent(how, options) : new ClipboardEvent(how, options));
    },
    { how, name },
  );
}

describe.skipIf(!ui.chromiumPath)("using the playground in Chromium", () => {
  const start = shareBrowser();

  test("with seven tabs open, Send posts, and a form opens only in the tab that asked", async () => {
    const { page, openTab } = await start();
    await Promise.all(Array.from({ length: 5 }, openTab));
    const other = await openTab();
    await ui.actAs(other, "Lead");
    await ui.actAs(page, "Lead");

    await ui.post(page, TICKET);
    await ui.press(ui.thread(page), /^Approve/);
    await ui.modal(page).waitFor();

    // Snapshots arrive in order, so one that shows this post would have shown the form too.
    await ui.post(other, "Another ticket");
    expect(await ui.modal(other).count()).toBe(0);
  });

  test("what is typed after posting goes to the new thread, and a reload keeps it and the person", async () => {
    const { page, slack } = await start();
    await ui.actAs(page, "Finance");
    await page.route(
      "**/api/actions",
      async (route) => {
        await page.keyboard.type("dev@");
        await page.keyboard.press("Enter");
        await route.continue();
      },
      { times: 1 },
    );

    const ts = await ui.post(page, TICKET);
    await page.keyboard.type("kestrel.example");
    await page.reload();
    await expectFocusOn(ui.composer(ui.thread(page)));
    await page.keyboard.press("Enter");

    await ui.message(ui.thread(page), /Fran.*dev@kestrel.example/).waitFor();
    expect(slack.messages(channel).filter(({ user }) => user === "U0FINANCE")).toMatchObject([
      { text: TICKET },
      { text: "dev@kestrel.example", thread_ts: ts },
    ]);
  });

  test("focus returns after a form, even if its button then goes, and the composer is a key or two away", async () => {
    const { app, page, slack } = await start();
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await expectFocusOn(ui.composer(ui.channel(page)));
    await ui.actAs(page, "Lead");
    const ts = await ui.post(page, TICKET);
    const approve = ui.thread(page).getByRole("button", { name: /^Approve/ });

    await approve.click();
    await ui.modal(page).waitFor();
    await page.keyboard.press("Escape");
    await expectFocusOn(approve);
    await page.keyboard.press("Enter");
    await ui.fillIn(page, { Reason: "Duplicate" });
    await ui.submit(page);
    await expectFocusOn(approve);

    await app.client.chat.update({ channel, ts: slack.thread(channel, ts)[1]?.ts ?? "", text: "Approved" });
    await expectFocusOn(ui.message(ui.thread(page), "Approved"));
    await page.keyboard.press("Escape");
    await expectFocusOn(ui.composer(ui.thread(page)));
  });

  test("a path is not a command, a name is a mention, and an oversized paste is explained and kept", async () => {
    const { page, slack } = await start();
    const ts = await ui.post(page, "/v1/orders returns 500");
    await ui.reply(page, "/v2 too, @Backline. Ask sam@lee.example");
    await slack.until(() =>
      slack.thread(channel, ts).find(({ text }) => text === "/v2 too, <@U0BOT>. Ask sam@lee.example"),
    );

    const log = "A line of the log.".repeat(2_500);
    await ui.reply(page, log);
    expect(await ui.thread(page).getByRole("alert").innerText()).toContain(
      "45,000 characters, and a message holds 40,000",
    );
    expect(await ui.composer(ui.thread(page)).inputValue()).toBe(log);

    await ui.press(ui.thread(page), "Attach it as a file");
    await ui.press(ui.thread(page), "Send");
    await ui.message(ui.thread(page), "message.txt").waitFor();
    expect(slack.thread(channel, ts).at(-1)).toMatchObject({ text: "", files: [{ size: 45_000 }] });
  });

  test("files are picked, dropped or pasted, and the bot can download them", async () => {
    const { page, slack } = await start();
    const chooser = page.waitForEvent("filechooser");
    await ui.press(ui.channel(page), "Attach a file");
    await (await chooser).setFiles([
      { name: "screen.png", mimeType: "image/png", buffer: Buffer.from("picture") },
      { name: "dump.zip", mimeType: "application/zip", buffer: Buffer.alloc(10_000_001) },
    ]);
    await ui.channel(page).getByText("dump.zip was not attached. A file can be up to 10 MB.").waitFor();
    const ts = await ui.post(page, "See the screenshot");

    await handOver(ui.message(ui.thread(page), "screen.png"), "drop", "dropped.log");
    await handOver(ui.composer(ui.thread(page)), "paste", "pasted.log");
    await ui.reply(page, "And the logs");
    await ui.message(ui.thread(page), /And the logs.*dropped.log.*pasted.log/).waitFor();

    const [ticket, reply] = slack.thread(channel, ts);
    expect(ticket).toMatchObject({ subtype: "file_share", files: [{ name: "screen.png", mimetype: "image/png" }] });
    const [log] = (reply?.files ?? []) as HostedFile[];
    const download = await fetch(log?.url_private ?? "", { headers: { authorization: `Bearer ${slack.botToken}` } });
    expect([log?.mimetype, await download.text()]).toEqual(["text/plain", "HTTP 500"]);
  });

  test("a long card shows its top when it arrives or changes, unless the person has scrolled", async () => {
    const { app, page } = await start();
    const thread_ts = await ui.post(page, TICKET);
    await ui.message(ui.thread(page), "Refund $149.00").waitFor();
    const words = (text: string) => ui.thread(page).getByText(text, { exact: true }).last();

    const { ts = "" } = await app.client.chat.postMessage({ ...card("Investigating", 40), thread_ts });
    expect(await inView(words("Investigating"))).toBe(true);
    await ui.reply(page, "Any news?");
    await expect.poll(() => inView(ui.message(ui.thread(page), "Any news?"))).toBe(true);
    await app.client.chat.update({ ...card("Answered", 45), ts });
    expect(await inView(words("Answered"))).toBe(true);

    await words("Answered").hover();
    await page.mouse.wheel(0, -2_000);
    await expect.poll(() => inView(ui.message(ui.thread(page), TICKET))).toBe(true);
    await app.client.chat.update({ ...card("Corrected", 45), ts });
    await app.client.chat.postMessage({ ...card("Done", 1), thread_ts });
    expect([await inView(words("Done")), await inView(ui.message(ui.thread(page), TICKET))]).toEqual([false, true]);
  });

  test("at 390 px a ticket is posted, inspected and approved, and a request in #escalations answered", async () => {
    const { app, page, refunds, slack } = await start();
    await page.setViewportSize({ width: 390, height: 780 });
    const overflow = () => page.locator("html").evaluate((html) => html.scrollWidth - html.clientWidth);
    await ui.actAs(page, "Lead");
    expect(await overflow()).toBe(0);

    await ui.post(page, TICKET);
    expect(await ui.thread(page).boundingBox()).toMatchObject({ x: 0, width: 390 });
    expect(await inView(ui.thread(page).getByRole("button", { name: "Send" }))).toBe(true);
    await ui.press(ui.thread(page), "Behind the scenes");
    await ui.blackboard(page).waitFor();
    await ui.press(ui.thread(page), /^Approve/);
    await ui.fillIn(page, { Reason: "Duplicate" });
    expect(await inView(ui.modal(page).getByRole("button", { name: "Confirm" }))).toBe(true);
    await ui.submit(page);
    await expect.poll(() => refunds).toHaveLength(1);

    const { ts = "" } = await app.client.chat.postMessage({ channel: "C0ESCALATE", text: "BL-1 needs a lead" });
    await ui.goTo(page, "escalations");
    await ui.chooseFromMenu(ui.message(ui.channel(page), "needs a lead"), "Reply in thread");
    await expectFocusOn(ui.composer(ui.thread(page)));
    await page.keyboard.type("Mine\n");
    await slack.until(() => slack.thread("C0ESCALATE", ts)[1]?.text === "Mine");
    expect(await overflow()).toBe(0);
  });
});
