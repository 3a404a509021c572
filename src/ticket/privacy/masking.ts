import { clipped } from "../../common/words.ts";
import { MAX_TICKET_CHARACTERS } from "../budget/index.ts";
import { withoutCardNumbers } from "./card-numbers.ts";

// To stay linear, no pattern may start inside a stretch that an earlier, failed start has already read.

const MASK = "[secret]";

const TOKENS = [
  /[sr]k_(?:live|test)_\w{10,}/,
  /whsec_[\w+/=]{16,}/,
  /sk-[\w-]{24,}/,
  /(?:xox[a-z]|xapp)-[\w-]{10,}/,
  /(?:gh[pousr]_|github_pat_|npm_|hf_|shp(?:at|ss|ca)_)\w{30,}/,
  /(?:glpat-|AIza|ya29\.)[\w-]{20,}/,
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  /SG\.[\w-]{16,}\.[\w-]{16,}/,
  /eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
];
const TOKEN = new RegExp(`(?<![\\w-])(?:${TOKENS.map(({ source }) => source).join("|")})`, "g");

/** With no closing line, only what looks like the key goes, and not the rest of the ticket. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----).)*-----END [A-Z ]{0,40}-----|(?:\s{0,8}[A-Za-z0-9+/=]{16,})*)/gs;

/** In each, the first group is what shows that a secret follows, and is kept. */
const INTRODUCED = [
  /(:\/\/[^\s:/@]*:)[^\s/@]+(?=@)/g,
  /(hooks\.slack\.com\/(?:services|workflows|triggers)\/)[\w/]+/g,
  /(\bauthorization["']?: {0,2}["']?(?:basic|token|bearer) )[\w.~+/=-]{8,}/gi,
  /(\bbearer )[\w.~+/=-]{20,}/gi,
  /(\b(?:cvv2?|cvc2?|card security code)(?: is)?[ :=#]{0,3})\d{3,4}\b/gi,
];

const NAMED =
  /(?<name>pass(?:word|wd|phrase|code)|pwd|secret|token|(?:api|access|secret|private)[ _-]?key)(?<link>["'*]{0,2}(?:[ \t]{0,3}[:=]\*?[ \t]{0,3}| (?:is|was):? ))(?<value>"[^"\n]{1,200}"|'[^'\n]{1,200}'|`[^`\n]{1,200}`|“[^”\n]{1,200}”|\S+)(?=(?<last>[ \t]{0,3}(?:\r?\n|$))?)/gi;

/** What finds the customer, or says where to look, stays: an email, a link, and a mask from before. */
const NO_SECRET = /^(?:[\w.+-]+@[\w-]+\.[a-z.]+$|https?:\/\/|\W?\[(?:secret|card))/i;
const A_WORD = /^[("'“]?\p{L}(?:[\p{Ll}'’-]*|\p{Lu}*)[)"'”]?$/u;

/** Masks card numbers and common secrets. Masking twice changes nothing more. */
export function masked(text: string): string {
  const known = text.replace(PRIVATE_KEY, MASK).replace(TOKEN, MASK);
  const introduced = INTRODUCED.reduce((rest, pattern) => rest.replace(pattern, `$1${MASK}`), known);
  return withoutCardNumbers(introduced).replace(NAMED, maskNamed);
}

/** "Invalid token: expired" and "the password is wrong" are prose, which a specialist needs. */
function maskNamed(whole: string, name: string, link: string, value: string, last: string | undefined): string {
  const [, bare = "", punctuation = ""] = /^(.*?)([.,;:!?)]{0,3})$/s.exec(value) ?? [];
  if (NO_SECRET.test(bare)) return whole;

  const assigned = link.includes("=") || (link.includes(":") && /^["'`“]/.test(bare));
  const standsAlone = link.includes(":") && /^p/i.test(name) && last !== undefined && punctuation === "";
  const unlikeProse = bare.length >= 6 && !A_WORD.test(bare);
  return assigned || standsAlone || unlikeProse ? `${name}${link}${MASK}${punctuation}` : whole;
}

/** Enough to see the whole of a secret that lies across the cut. */
const PAST_THE_CUT = 10_000;

/** Whatever a person wrote passes through here before it is stored, and so before Redis or a model has it. */
export function storable(text: string): string {
  const safe = masked(text.slice(0, MAX_TICKET_CHARACTERS + PAST_THE_CUT));
  return (text.length > MAX_TICKET_CHARACTERS ? clipped(safe, MAX_TICKET_CHARACTERS) : safe).toWellFormed();
}
