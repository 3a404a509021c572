import { WebClient } from "@slack/web-api";
import { expect, onTestFinished, test, vi } from "vitest";
import { fileHost } from "../../src/slack/file-host.ts";
import { messageFiles } from "../../src/slack/message-files.ts";
import { pdf } from "../support/files.ts";
import { startSlack } from "../support/slack.ts";

const ORIGIN = "https://files-origin.slack.com/files-email-priv/T0TEAM-F0MAIL-1/invoice.pdf";

async function read(file: Record<string, unknown>, { botToken = "xoxb-test", apiUrl = "http://127.0.0.1/api/" } = {}) {
  const source = messageFiles({ files: [file] }).files?.[0]?.source;
  const url = source?.kind === "hosted" ? source.url : expect.unreachable();
  const host = fileHost(new WebClient(botToken, { slackApiUrl: apiUrl }), botToken, apiUrl);
  return host.download(url, 100_000, new AbortController().signal);
}

/** Plays Slack's own hosts, so that nothing is sent to them. */
function hostsAnswer(answer: (url: string) => Response) {
  const fetching = vi.spyOn(globalThis, "fetch").mockImplementation(async (url) => answer(String(url)));
  onTestFinished(() => fetching.mockRestore());
  return () => fetching.mock.calls.map(([url]) => url);
}

test.for([
  { name: "statement.pdf", mimetype: "application/pdf", content: pdf(1) },
  { name: "page.html", mimetype: "text/html", content: "<p>Saved</p>" },
])("$name is downloaded as it was uploaded", async (upload) => {
  const slack = await startSlack();

  expect(await read(slack.upload(upload), slack)).toEqual(Buffer.from(upload.content));
});

test("what is attached to an email is read from Slack's other file host", async () => {
  const asked = hostsAnswer(() => new Response("An invoice"));
  const email = { id: "F0MAIL", filetype: "email", attachments: [{ filename: "invoice.pdf", url: ORIGIN }] };

  expect(String(await read(email))).toBe("An invoice");
  expect(asked()).toEqual([ORIGIN]);
});

test.for([
  [ORIGIN, Buffer.from("An invoice"), 2],
  ["https://acme.slack.com/?redir=%2Ffiles-pri%2F", { reason: expect.stringContaining("files:read") }, 1],
  ["https://files-origin.slack.com.invalid/a", { reason: expect.stringContaining("not its file host") }, 1],
  ["/again", { reason: "Slack did not hand it over" }, 4],
] as const)("a redirect is followed only between Slack's file hosts: %s", async ([location, result, requests]) => {
  const asked = hostsAnswer((url) =>
    url === ORIGIN ? new Response("An invoice") : new Response(null, { status: 302, headers: { location } }),
  );

  expect(await read({ id: "F1", url_private: "https://files.slack.com/files-pri/T0TEAM-F1/a" })).toEqual(result);
  expect(asked()).toHaveLength(requests);
});
