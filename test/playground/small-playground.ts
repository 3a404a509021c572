import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import type { Inspection } from "../../src/local/playground/inspection.ts";
import { startPlayground } from "../../src/local/playground/server.ts";
import { launchBrowser, openPlayground } from "./browser.ts";
import { offerRefunds } from "./refund-app.ts";
import { startSmallApp } from "./small-app.ts";

export const TICKET = "Acme says they were charged twice in May, and wants to cancel.";

/** One browser for a suite. What it returns opens a playground of the test's own, with the refund app in it. */
export function shareBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  return async () => {
    const { slack, app } = await startSmallApp();
    const refunds = offerRefunds(app);
    const inspection: Inspection = { ref: "BL-1", status: "Investigating", plan: [], facts: [], budget: [] };
    const playground = await startPlayground({ slack, inspect: async () => inspection, samples: [TICKET], port: 0 });
    // Tabs of one context share its connections and its storage, as a person's tabs do.
    const context = await browser.newContext();
    const { page, problems } = await openPlayground(context, playground.url);
    onTestFinished(async () => {
      await context.close();
      await playground.close();
      expect(problems).toEqual([]);
    });
    const openTab = async () => (await openPlayground(context, page.url())).page;
    return { slack, app, page, refunds, inspection, openTab };
  };
}
