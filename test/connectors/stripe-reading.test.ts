import { expect, test } from "vitest";
import { SetupError } from "../../src/common/errors.ts";
import { findCustomer } from "../../src/tools/find-customer.ts";
import { READ_KEY, SECRET_KEY, startStripe, stripeError } from "../support/stripe/server.ts";
import { account, evidenceFrom, onStripe, open, paid } from "./open.ts";

const PLAN = { id: "sub_1", plan: "Team", status: "active", amount: 10, currency: "usd", interval: "month" };
const subscribed = () => account({ subscriptions: [{ ...PLAN, started: "2026-01-05", renews: "2027-01-05" }] });

test.for(["in_INV10426", "ch_INV10426", "sub_acme_1"])("Stripe's own id %s names the customer", async (id) => {
  expect(await findCustomer(id, (await onStripe()).billing)).toMatchObject({ customer: { id: "cus_acme" } });
});

test("a deleted customer is nobody", async () => {
  const { stripe, billing } = await onStripe();
  stripe.objects.customers.push(Object.assign({ id: "cus_gone" }, { deleted: true as never }));

  expect(await findCustomer("cus_gone", billing)).toEqual({ status: "unknown" });
});

test("where search is not offered, an email still finds its customer", async () => {
  const { stripe, billing } = await onStripe();
  stripe.fail("GET /v1/customers/search", stripeError(400, "search_unavailable"));

  expect(await findCustomer("billing@acme.example", billing)).toMatchObject({ status: "found" });
});

test("facts link to their record, and only the read key is sent", async () => {
  const { stripe, billing } = await onStripe(account({ ...subscribed()[0], invoices: [paid("INV-100")] }));

  const evidence = [
    ...(await evidenceFrom("get_invoices", { billing })),
    ...(await evidenceFrom("get_subscription", { billing })),
  ];

  expect(evidence.map(({ fact }) => fact.url)).toEqual(
    ["customers/cus_1", "invoices/in_INV100", "subscriptions/sub_1"].map(
      (path) => `https://dashboard.stripe.com/acct_1Sample/test/${path}`,
    ),
  );
  expect(new Set(stripe.calls.map(({ headers }) => headers.authorization))).toEqual(new Set([`Bearer ${READ_KEY}`]));
});

test("links go without the account's id while Stripe cannot say it, and it is asked for no more once it has", async () => {
  const stripe = await startStripe(subscribed());
  const connectors = await open({ billing: "stripe" }, { stripe: { ...stripe.access, readKey: SECRET_KEY } });
  const link = async () => (await evidenceFrom("get_subscription", connectors)).at(-1)?.fact.url;
  stripe.fail("GET /v1/account", stripeError(500, "down"), 3);

  expect([await link(), await link(), await link()]).toEqual(
    ["", "acct_1Sample/", "acct_1Sample/"].map((id) => `https://dashboard.stripe.com/${id}test/subscriptions/sub_1`),
  );
  expect(stripe.callsTo("GET /v1/account")).toHaveLength(3 + 1);
});

test("payments with no invoice are read too, and a repeated one is a duplicate", async () => {
  const { stripe, billing } = await onStripe(account({}));
  const charge = {
    customer: "cus_1",
    status: "succeeded",
    captured: true,
    amount_captured: 900,
    amount_refunded: 0,
    currency: "eur",
  };
  stripe.objects.charges.push(
    { ...charge, id: "ch_a", created: 1_790_000_000 },
    { ...charge, id: "ch_b", created: 1_790_000_060 },
    { ...charge, id: "ch_declined", created: 1_790_000_090, status: "failed" },
  );

  const evidence = await evidenceFrom("get_invoices", { billing });

  expect(evidence[0]?.suggests).toMatchObject([{ target: "ch_b", amount: { minor: 900, currency: "eur" } }]);
  expect(evidence).toHaveLength(3);
});

test.for([
  ["the charge is disputed", { disputed: true }, {}],
  ["no Stripe charge paid it", { status: "failed" }, {}],
  ["it was not paid by one charge", { amount_captured: 100 }, {}],
  ["it already has a credit note", {}, { post_payment_credit_notes_amount: 4900 }],
  ["amounts in UGX", { currency: "ugx" }, {}],
] as const)("no refund can be proposed when %s", async ([reason, charge, invoice]) => {
  const { stripe, billing } = await onStripe(
    account({ invoices: [paid("INV-101"), paid("INV-100", { date: "3 days ago" })] }),
  );
  Object.assign(stripe.objects.charges[0] ?? {}, charge);
  Object.assign(stripe.objects.invoices[0] ?? {}, invoice);

  const evidence = await evidenceFrom("get_invoices", { billing });

  expect(evidence[0]?.fact.value).toContain(`Only a person can refund INV-101: ${reason}`);
  const refunds = evidence.flatMap(({ allows = [] }) => allows).filter(({ type }) => type === "refund");
  expect(refunds.map(({ target }) => target)).toEqual(["INV-100"]);
});

test("a refund that has not gone through says so, and a draft is no invoice", async () => {
  const invoices = [paid("INV-100", { refunded: 49 }), paid("INV-101", { status: "draft" })];
  const { stripe, billing } = await onStripe(account({ invoices }));
  Object.assign(stripe.objects.refunds[0] ?? {}, { status: "pending" });

  const [, ...shown] = await evidenceFrom("get_invoices", { billing });

  expect(shown.map(({ fact }) => fact.value)).toEqual([expect.stringContaining("of which $49.00 is still pending")]);
});

test.for([
  ["at $30.00 a month: active, started 5 Jan 2026 UTC, renews 5 Jan 2027 UTC.", {}, { quantity: 3 }, {}],
  ["at $10.00 every 3 months", {}, {}, { recurring: { interval: "month", interval_count: 3 } }],
  ["at a varying price a month", {}, {}, { unit_amount: null }],
  ["active, started 5 Jan 2026 UTC, ends 5 Jan 2027 UTC.", { cancel_at_period_end: true }, {}, {}],
  ["paused, started 5 Jan 2026 UTC.", { status: "paused" }, {}, {}],
] as const)("a subscription reads as: %s", async ([words, subscription, item, price]) => {
  const { stripe, billing } = await onStripe(subscribed());
  const [stored = {}] = stripe.objects.subscriptions;
  Object.assign(stored, subscription);
  Object.assign(stored.items?.data?.[0] ?? {}, item);
  Object.assign(stored.items?.data?.[0]?.price ?? {}, price);

  expect((await evidenceFrom("get_subscription", { billing }))[0]?.fact.value).toContain(words);
});

test("a key that cannot read products still reads subscriptions", async () => {
  const { stripe, billing } = await onStripe(subscribed());
  stripe.fail("GET /v1/products", stripeError(403, "more_permissions_required"));

  expect((await billing.subscriptions("cus_1")).records).toMatchObject([{ plan: "price_Team" }]);
});

test("a read that is rate-limited or cut off is tried again", async () => {
  const { stripe, billing } = await onStripe();
  stripe.fail("GET /v1/invoices", stripeError(429, "rate_limit"), 1);
  stripe.fail("GET /v1/charges", "dropped", 1);

  expect((await billing.invoices("cus_acme")).records).toHaveLength(4);
});

test("invoices are not shown without their charges, and Stripe cannot hold a ticket up", async () => {
  const { stripe, billing } = await onStripe(undefined, { timeoutSeconds: 0.2 });
  stripe.fail("GET /v1/charges", "hang");

  await expect(billing.invoices("cus_acme")).rejects.toThrow("no answer in 0.2 seconds");
});

test.for([
  [{ readKey: "rk_test_revoked" }, "Stripe does not accept STRIPE_API_KEY"],
  [{ writeKey: "rk_test_revoked" }, "Stripe does not accept STRIPE_WRITE_KEY"],
  [{ writeKey: "rk_live_revoked" }, "Take both from the same mode"],
  [{ readKey: undefined }, "set STRIPE_API_KEY"],
] as const)("the check says what is wrong with %j, without the key", async ([keys, advice]) => {
  const stripe = await startStripe();
  const { billing } = await open({ billing: "stripe" }, { stripe: { ...stripe.access, ...keys } });

  const error = await billing?.check().catch((thrown) => thrown);

  expect(error).toBeInstanceOf(SetupError);
  expect(error.message).toContain(advice);
  expect(error.message).not.toContain("revoked");
  expect(stripe.calls.filter(({ method }) => method !== "GET")).toEqual([]);
});

test.for([
  [stripeError(403, "more_permissions_required"), "STRIPE_API_KEY may not read charges"],
  [{ body: "<html>Sign in to the proxy</html>" }, "something other than its API"],
  [{ ...stripeError(429, "rate_limit"), headers: { "retry-after": "60" } }, "limiting requests"],
] as const)("the check explains %j", async ([reply, advice]) => {
  const { stripe, billing } = await onStripe();
  stripe.fail("GET /v1/charges", reply);

  await expect(billing.check()).rejects.toThrow(advice);
});
