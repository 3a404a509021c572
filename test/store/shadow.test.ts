import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { loadTicket, loadTickets, openTicket, submitWithShadow } from "../../src/store/journal.ts";
import { useDatabase } from "../support/database.ts";
import { inSlack, opening } from "../ticket/story.ts";

const db = useDatabase();
const open = (text = "Help") => openTicket(db(), "slack", opening({ ...inSlack(), text }), { mode: "single" });

/** Stands in for a crash just as the shadow is written. Gives the function that ends the fault. */
async function refuseShadows() {
  await db().execute(sql`alter table events add constraint no_shadows check (ticket_id > 0) not valid`);
  const mend = async () => void (await db().execute(sql`alter table events drop constraint if exists no_shadows`));
  onTestFinished(mend);
  return mend;
}

test("a ticket and its shadow are stored together, or neither is", async () => {
  const mend = await refuseShadows();
  await expect(open()).rejects.toThrow();
  await mend();

  const [live, shadow] = await open('It says "source":{"kind":"shadow","of":0}');

  expect(shadow?.ticket).toMatchObject({ source: { of: live?.id }, text: live?.ticket.text });
  expect(await loadTicket(db(), shadow?.id ?? 0)).toEqual(shadow?.ticket);
});

test("a person's word that it is a ticket reaches the shadow too, or neither", async () => {
  const ids = (await open()).map(({ id }) => id);
  const confirm = () => submitWithShadow(db(), ids[0] ?? 0, { type: "TreatAsTicket", by: "U0AGENT" }, 1_000);
  const confirmers = async () => (await loadTickets(db(), ids)).map(({ ticket }) => ticket.confirmedBy);
  const mend = await refuseShadows();
  await expect(confirm()).rejects.toThrow();
  expect(await confirmers()).toEqual([null, null]);
  await mend();

  await Promise.all([confirm(), confirm()]);

  expect(await confirmers()).toEqual(["U0AGENT", "U0AGENT"]);
});
