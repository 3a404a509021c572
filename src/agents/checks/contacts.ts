import { LinkifyIt } from "linkify-it";
import { emailsIn, withoutEmails } from "../../common/emails.ts";
import type { Sources } from "./details.ts";

const linkify = new LinkifyIt({ fuzzyLink: true, fuzzyEmail: false });
/** Reserved for examples, so nobody can own them. */
const PLACEHOLDER_HOST = /(?:^|[.@])example\.(?:com|org|net)(?:$|[/:?#])/;
/** With a country code, or in three groups or more. A date has a year at one end and too few digits. */
const PHONE = /\+\d[\d ().-]{5,20}\d|(?<![\w.,-])\(?\d{1,5}\)?(?:[ -]\d{2,5}){2,5}(?![\w-]|[.,:]\d)/g;
const MIN_PHONE_DIGITS = { international: 7, national: 9 };

/** Links, email addresses and phone numbers. These send the customer somewhere, so a ticket cannot vouch for most. */
export function unsupportedContacts(text: string, { ticket, cited }: Sources): string[] {
  const isUnknown = (what: string, contact: string): string =>
    `The ${what} ${contact} is not in anything that you cite.`;
  const emails = emailsIn(text).filter((email) => !PLACEHOLDER_HOST.test(email));
  const knownEmails = emails.length > 0 ? emailsIn(`${ticket}\n${cited}`) : [];
  const knownDigits = (cited.match(/\d[\d ().-]*/g) ?? []).map(digitsOf);
  return [
    ...unknownLinks(text, { ticket, cited }).map((link) => isUnknown("link", link)),
    ...emails.filter((email) => !knownEmails.includes(email)).map((email) => isUnknown("address", email)),
    ...phonesIn(text)
      .filter((phone) => !knownDigits.some((digits) => digits.includes(digitsOf(phone))))
      .map((phone) => isUnknown("phone number", phone)),
  ];
}

function unknownLinks(text: string, { ticket, cited }: Sources): string[] {
  const links = linksIn(text).filter((link) => !PLACEHOLDER_HOST.test(link));
  if (links.length === 0) return [];

  const known = linksIn(cited);
  // A site may be named when a source links into it, or when the ticket names it, as it does the customer's own.
  const hosts = [...known, ...linksIn(ticket), ...emailsIn(`${ticket}\n${cited}`)].map(hostOf);
  return links.filter((link) => !known.includes(link) && !hosts.includes(link));
}

/** Without what two spellings of one address may differ in. */
function linksIn(text: string): string[] {
  // Languages that are written without spaces put the next word straight after a link.
  const spaced = withoutEmails(text).replace(/[^\p{ASCII}\p{Script=Latin}]+/gu, " ");
  return (linkify.match(spaced) ?? []).map(({ raw }) =>
    raw.toLowerCase().replace(/^(?:https?:\/\/)?(?:www\.)?|\/?(?:#.*)?$/g, ""),
  );
}

function hostOf(contact: string): string {
  return contact.replace(/^[^/]*@/, "").replace(/[/?].*/, "");
}

function phonesIn(text: string): string[] {
  return (text.match(PHONE) ?? []).filter(
    (phone) => digitsOf(phone).length >= MIN_PHONE_DIGITS[phone.startsWith("+") ? "international" : "national"],
  );
}

function digitsOf(text: string): string {
  return text.replace(/\D/g, "");
}
