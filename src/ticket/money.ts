/** `minor` counts the currency's smallest unit: cents for usd, yen for jpy. */
export interface Money {
  minor: number;
  currency: string;
}

function formatOf(currency: string): Intl.NumberFormat {
  return new Intl.NumberFormat("en-US", { style: "currency", currency });
}

function minorPerUnit(currency: string): number {
  return 10 ** (formatOf(currency).resolvedOptions().maximumFractionDigits ?? 2);
}

export function money(units: number, currency: string): Money {
  return { minor: Math.round(units * minorPerUnit(currency)), currency };
}

export function unitsOf({ minor, currency }: Money): number {
  return minor / minorPerUnit(currency);
}

export function formatMoney(amount: Money): string {
  return formatOf(amount.currency).format(unitsOf(amount));
}
