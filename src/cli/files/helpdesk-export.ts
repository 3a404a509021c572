import { SetupError } from "../../common/errors.ts";
import { fieldName } from "../../knowledge/formats/fields.ts";
import { descriptionText } from "./ticket-description.ts";

type Fields = ReadonlyMap<string, unknown>;

const paths = (names: string): string[] => names.trim().split(/\s+/);

// Where Zendesk, Freshdesk, Intercom, Help Scout and Jira keep each part, the most exact first. A dot goes one level in.
const LISTS = paths(`
  tickets conversations issues embedded.conversations results data items ticket conversation helpdeskticket
`);
const ID = paths("issuekey key ticketid conversationid id ticketnumber conversationnumber number issueid");
const SUBJECT = paths(`
  subject ticketsubject conversationsubject source.subject fields.summary summary title ticketattributes.defaulttitle
`);
const DESCRIPTION = paths(`
  description ticketdescription descriptionhtml descriptiontext fields.description source.body
  ticketattributes.defaultdescription
`);
/** Other files have such columns too, so these count only beside a subject or a requester. */
const BODY = paths("body htmlbody plainbody messagebody firstmessage initialmessage message content preview");
const REQUESTER = paths(`
  requesteremail requesteremailaddress customeremail contactemail reporteremail useremail fromemail authoremail
  requester primarycustomer customer contact fields.reporter reporter source.author contacts.contacts via.source.from
  from email emailaddress contactid requestername customername
`);
const PERSON = paths("email emailaddress address name displayname");
const ADDRESS = /(?<![^\s<(,;:"])[^\s<>(),;:"@]+@[^\s<>(),;:"@]+/;

/** The tickets in a page of an API. Undefined when the value is not one. */
export function ticketsIn(page: unknown): unknown[] | undefined {
  if (["text", ...SUBJECT, ...DESCRIPTION].some((path) => at(page, path) !== undefined)) return undefined;
  const list = LISTS.map((path) => at(page, path)).find((value) => value instanceof Object);
  if (!list) return undefined;

  // Zendesk lists the people beside the tickets, which hold only their ids.
  const users = new Map([at(page, "users") ?? []].flat().map((user) => [at(user, "id"), user]));
  return [list].flat().map((ticket) => {
    const requester = users.get(at(ticket, "requesterid"));
    return requester ? { ...ticket, requester } : ticket;
  });
}

export function isExportHeader(cells: string[]): boolean {
  return hasDescription(new Map(cells.map((cell) => [cell, ""])));
}

export function hasDescription(fields: Fields): boolean {
  const ticket = Object.fromEntries(fields);
  const has = (names: string[]): boolean => names.some((path) => at(ticket, path) !== undefined);
  return has(DESCRIPTION) || (has([...BODY, "embedded.threads", "threads"]) && has([...SUBJECT, ...REQUESTER]));
}

export function refuseRepeatedColumns(headings: readonly string[], path: string): void {
  const columns = headings.map(fieldName);
  const twice = [...SUBJECT, ...DESCRIPTION, ...BODY].find(
    (name) => columns.indexOf(name) !== columns.lastIndexOf(name),
  );
  if (twice) throw new SetupError(`${path} has two "${twice}" columns.`);
}

/** The text has the shape of an emailed ticket: the subject, the sender, then the body. */
export function exportedTicket(fields: Fields, where: string): { id: unknown; text: string } {
  const ticket = Object.fromEntries(fields);
  const values = (names: string[]): unknown[] => names.map((path) => at(ticket, path));
  const firstText = (candidates: unknown[]): string => candidates.map(descriptionText).find(Boolean) ?? "";

  const subject = firstText(values(SUBJECT)).replace(/\s+/g, " ");
  const body = firstText([...values(DESCRIPTION), firstMessage(ticket), ...values(BODY)]);
  if (!subject && !body) throw new SetupError(`${where} has no subject and no description. Add one, or delete it.`);

  const sender = senderAmong(values(REQUESTER));
  return {
    id: values(ID).find((id) => id !== undefined && id !== null && id !== ""),
    text: [subject, sender && `From: ${sender}`, body].filter(Boolean).join("\n"),
  };
}

/** Help Scout keeps the words in threads, newest first, among replies and private notes. */
function firstMessage(ticket: unknown): unknown {
  const created = (thread: unknown): string => String(at(thread, "createdat"));
  const threads = [at(ticket, "embedded.threads") ?? at(ticket, "threads")]
    .flat()
    .filter((thread) => at(thread, "type") === "customer" || at(thread, "createdby.type") === "customer")
    .toSorted((a, b) => created(b).localeCompare(created(a)));
  return at(threads.at(-1), "body");
}

/** An address if any of them has one, else a name. */
function senderAmong(people: unknown[]): string | undefined {
  const texts = people
    .flat()
    .flatMap((person) => [person, ...PERSON.map((path) => at(person, path))])
    .filter((value) => typeof value === "string");
  const address = texts.map((text) => ADDRESS.exec(text)?.[0]).find(Boolean);
  return address ?? texts.find((text) => /\p{L}/u.test(text))?.replace(/\s+/g, " ");
}

/** A spreadsheet flattens `source.body` to one column of that name, so both forms are tried. */
function at(value: unknown, path: string): unknown {
  const flat = fieldOf(value, path.replaceAll(".", ""));
  return flat === undefined ? path.split(".").reduce(fieldOf, value) : flat;
}

const FIELDS = new WeakMap<object, Fields>();

function fieldOf(value: unknown, name: string): unknown {
  if (!(value instanceof Object)) return undefined;
  const fields = FIELDS.get(value) ?? new Map(Object.entries(value).map(([key, field]) => [fieldName(key), field]));
  FIELDS.set(value, fields);
  return fields.get(name);
}
