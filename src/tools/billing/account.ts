import { formatDay } from "../../common/dates.ts";
import { oneLine } from "../../common/words.ts";
import type { BillingConnector } from "../../connectors/records.ts";
import {
  type AccountOnOffer,
  type Action,
  type Allowance,
  type BillingRecord,
  describePrice,
  formatMoney,
  hasEnded,
  type Invoice,
  isInvoice,
  type RecordOnOffer,
  type Subscription,
} from "../../ticket/actions/index.ts";
import type { Fact } from "../../ticket/facts/index.ts";
import type { DeskRules, Evidence } from "../tool.ts";
import { creditEvidence, invoiceEvidence, subscriptionEvidence } from "./evidence.ts";
import { currentInvoiceOf, unusedTime } from "./proration.ts";

// A whole account at once, for a person's proposal and for the last check before money moves.

const CREDITS_SHOWN = 5;
/** Slack's menus hold a hundred. */
const ON_OFFER = { subscriptions: 20, invoices: 70 };

export interface AccountRecords {
  subscriptions: Subscription[];
  invoices: Invoice[];
  allowance: Allowance;
}

/** A key that cannot read credits still reads the rest, and no credit can then be proposed. */
export async function allowanceFor(
  billing: BillingConnector,
  customerId: string,
  rules: DeskRules,
): Promise<Allowance> {
  const { maxCredit, now, timeZone } = rules;
  const credits = await billing.credits(customerId).catch(() => undefined);
  return { credits, maxCredit, now, timeZone };
}

export function creditsEvidence({ credits = [], timeZone }: Allowance): Evidence[] {
  return credits.slice(0, CREDITS_SHOWN).map((credit) => creditEvidence(credit, timeZone));
}

export async function readAccount(
  billing: BillingConnector,
  customerId: string,
  rules: DeskRules,
): Promise<AccountRecords> {
  const [subscriptions, invoices, allowance] = await Promise.all([
    billing.subscriptions(customerId),
    billing.invoices(customerId),
    allowanceFor(billing, customerId, rules),
  ]);
  return { subscriptions: subscriptions.records, invoices: invoices.records, allowance };
}

function evidenceOf(record: BillingRecord, allowance: Allowance): Evidence {
  return isInvoice(record) ? invoiceEvidence(record, allowance) : subscriptionEvidence(record, allowance);
}

/** What the account now shows of an action's record. */
export function factsAfter({ target, type }: Action, { subscriptions, invoices, allowance }: AccountRecords): Fact[] {
  const records = [...subscriptions, ...invoices].filter(({ id }) => id === target);
  const credits = type === "credit" ? creditsEvidence(allowance).slice(0, 1) : [];
  return [...credits, ...records.map((record) => evidenceOf(record, allowance))].map(({ fact }) => fact);
}

export function accountOnOffer(account: AccountRecords): AccountOnOffer {
  const { subscriptions, invoices, allowance } = account;
  const { now, timeZone } = allowance;
  const live = subscriptions.filter((subscription) => !hasEnded(subscription)).slice(0, ON_OFFER.subscriptions);
  const all = [...invoices.slice(0, ON_OFFER.invoices), ...live].map((record) => ({
    record,
    ...evidenceOf(record, allowance),
  }));

  function unusedOf(record: BillingRecord): RecordOnOffer["unused"] {
    if (!isInvoice(record)) return unusedTime(record, { from: now, invoices, timeZone });
    const subscription = live.find(({ id }) => id === record.subscription);
    const isCurrent = subscription && currentInvoiceOf(subscription, invoices) === record;
    return isCurrent
      ? unusedTime({ ...subscription, price: record.total }, { from: now, invoices, timeZone })
      : undefined;
  }

  return {
    records: all.flatMap(({ record, fact, allows = [] }) => {
      const label = isInvoice(record)
        ? `${record.id} · ${formatMoney(record.total)} · ${formatDay(record.date, timeZone)}`
        : `${oneLine(record.plan, 20)} plan · ${describePrice(record)} · ${record.id}`;
      return allows.length > 0 ? [{ id: record.id, label, fact, allows, unused: unusedOf(record) }] : [];
    }),
    background: [...all, ...creditsEvidence(allowance)].flatMap(({ fact, isBackground }) =>
      isBackground ? [fact] : [],
    ),
  };
}
