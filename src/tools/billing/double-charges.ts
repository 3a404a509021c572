import { daysBefore, formatDay, type TimeZone } from "../../common/dates.ts";
import { isSameData } from "../../common/same-data.ts";
import { counted, listed, oneLine, wordsOf } from "../../common/words.ts";
import type { BillingConnector, Listing } from "../../connectors/records.ts";
import type { Policies } from "../../knowledge/policies.ts";
import {
  type ActionType,
  type Allowance,
  actionsAllowedBy,
  formatMoney,
  type Invoice,
  restingOn,
  type Subscription,
} from "../../ticket/actions/index.ts";
import type { Fact } from "../../ticket/facts/index.ts";
import type { Evidence } from "../tool.ts";
import { type Double, findChargeOnBoth, findDoubles } from "./duplicates.ts";
import { accountFact, chargeOf, planOf } from "./evidence.ts";

// What an account's invoices show on the question "were we charged twice?".

const DOUBLES_SHOWN = 10;
const OTHER_ACCOUNTS_READ = 3;
/** Of the account's invoices, the latest are compared with those of the others. */
const INVOICES_COMPARED = 6;
/** A refund older than this is not what the customer is asking about. */
const RECENT_REFUND_DAYS = 90;

const about = ["charge", "bill", "paid", "payment", "invoice"].flatMap((money) =>
  ["twice", "double", "duplicate", "two", "extra"].map((again) => `${money} ${again}`),
);
const replaces: ActionType[] = ["refund", "cancel_subscription"];

export interface BilledAccount {
  billing: BillingConnector;
  id: string;
  invoices: Listing<Invoice>;
  subscriptions: readonly Subscription[];
  allowance: Allowance;
}

export async function doubleCharges(
  account: BilledAccount,
  { planFamilies }: Policies,
): Promise<{ evidence: Evidence[]; gaps: string[] }> {
  const doubles = findDoubles(account.invoices.records, account.subscriptions, planFamilies);
  // The account's own records are worth showing even when the others cannot be read.
  const elsewhere = await chargesElsewhere(account).catch(() => undefined);
  const shown = doubles.slice(0, DOUBLES_SHOWN).map((double) => doubleEvidence(double, account));
  const found = [...shown, ...(elsewhere ?? [])];
  return {
    evidence: found.length > 0 ? found : [noDuplicate(account)],
    gaps: [
      ...(elsewhere ? [] : ["Other accounts with the same email could not be checked."]),
      ...(doubles.length > shown.length
        ? [`Only ${shown.length} of ${doubles.length} duplicate charges were looked at.`]
        : []),
    ],
  };
}

function paymentOf({ id, total, date }: Invoice, timeZone: TimeZone): string {
  return `${formatMoney(total)} on ${formatDay(date, timeZone)} (${id})`;
}

function doubleEvidence(double: Double, { allowance }: BilledAccount): Evidence {
  const { timeZone } = allowance;
  const factOn = ({ id, url }: Invoice, value: string): Fact => {
    return { key: `invoice:${id}#${double.kind}`, value, source: `invoice:${id}`, title: `Invoice ${id}`, url };
  };

  if (double.kind !== "duplicate") {
    const { charges, plans } = double;
    const each = (words: (charge: Invoice, plan: string) => string): string =>
      listed([words(charges[0], planOf(plans[0])), words(charges[1], planOf(plans[1]))]);
    const both = each((charge, plan) => `${chargeOf(charge, timeZone)} for ${plan}`);
    if (double.kind === "overlap") {
      const needsPerson =
        "Nothing shows whether one of these subscriptions replaces the other, so a person must decide.";
      return {
        fact: factOn(charges[1], `Possible overlap: ${both}. Both subscriptions are running.`),
        about,
        needsPerson,
      };
    }
    const forCustomer = `The two charges are for different products: ${each((charge, plan) => `${paymentOf(charge, timeZone)} for ${plan}`)}.`;
    return {
      fact: factOn(charges[1], `Two different products: ${both}.`),
      about,
      absence: true,
      verdict: { forCustomer, replaces },
    };
  }

  const { extra, kept, leftover } = double;
  const value = [
    `Duplicate charge: ${chargeOf(extra, timeZone)} was paid as well as ${chargeOf(kept, timeZone)}.`,
    ...(leftover ? [`The extra ${planOf(leftover)} subscription ${leftover.id} is still active.`] : []),
  ].join(" ");
  if (extra.unrefundable) {
    const needsPerson = `Only a person can refund ${extra.id}: ${extra.unrefundable}.`;
    return { fact: factOn(extra, `${value} ${needsPerson}`), about, needsPerson };
  }
  const records = [extra, kept, ...(leftover ? [leftover] : [])];
  const allows = [extra, ...(leftover ? [leftover] : [])]
    .flatMap((record) => actionsAllowedBy(record, allowance))
    .map((action) => restingOn(action, records));
  const forCustomer = [
    `You were charged twice: ${paymentOf(kept, timeZone)} and ${paymentOf(extra, timeZone)}.`,
    ...(leftover ? [`That is because an extra ${planOf(leftover)} subscription was running.`] : []),
  ].join(" ");
  const suggests = allows.filter(({ type }) => replaces.includes(type));
  return { fact: factOn(extra, value), about, allows, suggests, verdict: { forCustomer, replaces } };
}

function noDuplicate({
  billing,
  id,
  invoices: { records, cutOff },
  allowance: { now, timeZone },
}: BilledAccount): Evidence {
  const read = `${cutOff ? "latest " : ""}${counted(records.length, "invoice")}`;
  const refunded = records.find(
    ({ refunded, refundedAt, date }) =>
      refunded.minor > 0 && (refundedAt ?? date) > daysBefore(now, RECENT_REFUND_DAYS),
  );
  const when = refunded?.refundedAt ? ` on ${formatDay(refunded.refundedAt, timeZone)}` : "";
  const refund = refunded && `${formatMoney(refunded.refunded)}${when} for invoice ${refunded.id}`;
  const value = refund
    ? `We refunded ${refund}. There is no other duplicate charge in the account's ${read}.`
    : `No duplicate charge in the account's ${read}.`;
  const forCustomer = refund
    ? `We ${refunded.refundPending ? "have started a refund of" : "refunded"} ${refund}, and found no other duplicate charge.`
    : `We checked your ${read}, and found no duplicate charge.`;
  return {
    fact: accountFact(billing, id, "duplicates", value),
    about,
    absence: true,
    verdict: { forCustomer, replaces },
  };
}

/** A checkout that is tried twice can make two accounts. Which to keep is for a person, so this allows no action. */
async function chargesElsewhere({
  billing,
  id,
  invoices,
  allowance: { timeZone },
}: BilledAccount): Promise<Evidence[]> {
  const account = (await billing.findCustomers({ emails: [], ids: [id] })).find((found) => found.id === id);
  if (!account || account.emails.length === 0) return [];
  const sharing = await billing.findCustomers({ emails: account.emails, ids: [] });
  const others = sharing.filter((other) => other.id !== id).slice(0, OTHER_ACCOUNTS_READ);

  const evidence = others.map(async (other): Promise<Evidence[]> => {
    const sameName = wordsOf(other.name)[0] === wordsOf(account.name)[0];
    const own = invoices.records.slice(0, INVOICES_COMPARED);
    const pair = findChargeOnBoth(own, (await billing.invoices(other.id)).records, sameName);
    if (!pair) return [];
    const [ours, theirs] = pair;
    const isSamePlan = ours.description === theirs.description && isSameData(ours.total, theirs.total);
    const where = `${oneLine(other.name, 200)} (${other.id})`;
    const value = `${isSamePlan ? "Duplicate charge" : "Possible overlap"} on two accounts with the same email: ${chargeOf(ours, timeZone)} was paid on this one, and ${chargeOf(theirs, timeZone)} on ${where}.`;
    const gap = `${where} has the same email and also paid ${formatMoney(theirs.total)}.`;
    const needsPerson = "A person must find out which of the two accounts is wanted.";
    return [{ fact: accountFact(billing, id, `also-${other.id}`, value), about, gap, needsPerson }];
  });
  return (await Promise.all(evidence)).flat();
}
