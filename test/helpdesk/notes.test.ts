import { describe, expect, test } from "vitest";
import { actingAccess, readEnvironment, readingAccess } from "../../src/cli/environment.ts";
import { RetryLater } from "../../src/common/errors.ts";
import { type Note, NoteWasPublic } from "../../src/connectors/helpdesk/helpdesk.ts";
import { markerOf, noteHtml } from "../../src/connectors/helpdesk/note-html.ts";
import { loadDesk } from "../../src/desk/desk.ts";
import { clientOf, HELPDESKS, KIMS_TICKET, startZendesk } from "../support/helpdesk/helpdesks.ts";
import { scratchFolder } from "../support/scratch.ts";

const DRAFT: Note = { key: "BL-1/draft", parts: [{ heading: "Draft" }, { quote: "We have refunded it." }] };

describe.for(HELPDESKS)("$system", ({ system, start }) => {
  async function withTicket() {
    const desk = await start();
    const { id } = desk.createTicket(KIMS_TICKET);
    /** Each call is from a new process, as after a crash. */
    const addNote = (note = DRAFT) => clientOf(desk).addNote?.(id, note) ?? expect.unreachable();
    return { desk, id, addNote };
  }

  test("a note is private, and is written once for each key", async () => {
    const { desk, id, addNote } = await withTicket();
    const client = clientOf(desk);

    const [first, twin] = await Promise.all([client.addNote?.(id, DRAFT), client.addNote?.(id, DRAFT)]);
    for (const reply of ["One", "Two", "Three"]) desk.agentReplies(id, reply);
    const [again, receipt] = [await addNote(), await addNote({ key: "BL-1/receipt", parts: [{ text: "Done." }] })];

    expect([twin, again]).toEqual([first, first]);
    expect(desk.notesOn(id)).toMatchObject([
      { ...first, isPublic: false },
      { ...receipt, isPublic: false },
    ]);
    expect(desk.ticket(id).status).toBe("open");
  });

  test.for(["lost", "dropped", { status: 502 }, { status: 429 }] as const)(
    "after %j it is there once",
    async (fault) => {
      const { desk, id, addNote } = await withTicket();
      desk.fail(desk.routes.note, fault);

      await expect(addNote()).rejects.toBeInstanceOf(RetryLater);
      const note = await addNote();

      expect(desk.notesOn(id)).toMatchObject([note]);
    },
  );

  test("a note is written when the customer writes at the same moment", async () => {
    const { desk, id, addNote } = await withTicket();
    desk.fail(desk.routes.note, () => desk.customerWrites(id, "Any news?"));

    const note = await addNote();

    expect(desk.notesOn(id)).toMatchObject([note]);
  });

  test("a marker that somebody else wrote, or that a note quotes, keeps no note out", async () => {
    const { desk, id, addNote } = await withTicket();
    desk.customerWrites(id, markerOf(DRAFT.key));
    desk.agentNotes(id, markerOf(DRAFT.key));
    await addNote({ key: "other", parts: [{ quote: markerOf(DRAFT.key) }] });

    await addNote();

    expect(desk.notesOn(id)).toHaveLength(2);
  });

  test("a closed or missing ticket is skipped, and stays closed", async () => {
    const { desk, id, addNote } = await withTicket();
    desk.solve(id, { closed: true });

    expect(await addNote()).toEqual({ skipped: expect.stringContaining("closed") });
    expect(await clientOf(desk).addNote?.("404", DRAFT)).toEqual({ skipped: expect.stringContaining("no such") });
    expect([desk.notesOn(id), desk.ticket(id).status]).toEqual([[], "closed"]);
  });

  test("a note that comes back public stops all writing", async () => {
    const { desk, id } = await withTicket();
    const html = noteHtml(DRAFT);
    const part = { id: "5", part_type: "comment", body: html, created_at: 1, author: { type: "admin", id: "1" } };
    const body =
      system === "zendesk"
        ? { audit: { events: [{ id: 5, type: "Comment", public: true, html_body: html }] } }
        : { conversation_parts: { conversation_parts: [part] } };
    desk.fail(desk.routes.note, { status: 200, body });
    const [client, other] = [clientOf(desk), desk.createTicket(KIMS_TICKET).id];

    await expect(client.addNote?.(id, DRAFT)).rejects.toBeInstanceOf(NoteWasPublic);
    await expect(client.addNote?.(other, DRAFT)).rejects.toMatchObject({ ticketId: id });
    expect(desk.notesOn(other)).toEqual([]);
  });

  test("text stays text, and only a web address becomes a link", async () => {
    const { desk, id, addNote } = await withTicket();
    const text = "Use {{ticket.requester.name}} in <b>bold</b> & {% if x %}";
    const links = [
      { link: "javascript:alert(1)", label: "Bad" },
      { link: "https://a.example/?q={{x}}", label: "Thread" },
    ];

    await addNote({ key: "k", parts: [{ text }, { list: ["<img src=x>"] }, ...links] });

    expect(desk.notesOn(id)[0]?.html).not.toMatch(/\{[{%]|<img|<b>|javascript/);
    expect((await clientOf(desk).read(id))?.messages[1]?.text).toContain(
      `${text}\n\n• <img src=x>\n\nBad\n\nThread (https://a.example/?q=%7B%7Bx%7D%7D)`,
    );
  });

  test("a long note is cut, and keeps its link and its marker", async () => {
    const { desk, id, addNote } = await withTicket();
    const note = {
      key: "k",
      parts: [{ text: "返金<".repeat(50_000) }, { link: "https://slack.example/t", label: "Thread" }],
    };

    await addNote(note);
    await addNote(note);

    const [{ html } = expect.unreachable(), ...more] = desk.notesOn(id);
    expect([Buffer.byteLength(html) <= 48_000, more]).toEqual([true, []]);
    expect(html).toMatch(/返金.*cut short.*slack\.example.*backline-note-/);
  });

  test("only the bot may write, and only while notes are on", async () => {
    const desk = await start();
    const variables = Object.entries(desk.variables)
      .map(([name, value]) => `${name}=${value}\n`)
      .join("");
    const on = await scratchFolder({ "backline.yaml": desk.setting, ".env": variables });
    const off = await scratchFolder({ "backline.yaml": `${desk.setting}helpdeskNotes: false` });
    const env = await readEnvironment(on);

    const desks = [loadDesk(on, actingAccess(env)), loadDesk(on, readingAccess(env)), loadDesk(off, actingAccess(env))];

    const writes = (await Promise.all(desks)).map(({ team }) => team.connectors.helpdesk?.addNote !== undefined);
    expect(writes).toEqual([true, false, false]);
    await expect(loadDesk(on, { helpdesk: { mayWrite: true } })).rejects.toThrow(/so set (ZENDESK|INTERCOM)_/);
  });
});

test("of two processes that write one note to Zendesk at once, one does", async () => {
  const desk = await startZendesk();
  const { id } = desk.createTicket(KIMS_TICKET);

  const notes = await Promise.all([1, 2, 3].map(() => clientOf(desk).addNote?.(id, DRAFT)));

  expect(desk.notesOn(id)).toHaveLength(1);
  expect(new Set(notes.map((note) => JSON.stringify(note))).size).toBe(1);
});

test("Zendesk makes a comment public unless told otherwise, and a note that is found so stops the writing", async () => {
  const desk = await startZendesk();
  const { id } = desk.createTicket(KIMS_TICKET);
  const client = clientOf(desk);
  await client.check();
  await fetch(`${desk.url}/api/v2/tickets/${id}`, {
    method: "PUT",
    headers: { authorization: desk.calls.at(-1)?.headers.authorization ?? "", "content-type": "application/json" },
    body: JSON.stringify({ ticket: { comment: { html_body: noteHtml(DRAFT) } } }),
  });

  await expect(client.addNote?.(id, { ...DRAFT, key: "next" })).rejects.toBeInstanceOf(NoteWasPublic);
  expect(desk.notesOn(id)).toMatchObject([{ isPublic: true }]);
});
