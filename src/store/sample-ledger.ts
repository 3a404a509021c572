import { eq } from "drizzle-orm";
import type { Action } from "../ticket/actions/index.ts";
import { type Db, only } from "./database.ts";
import { sampleLedger } from "./schema.ts";

export interface SampleLedger {
  entriesFor(customerId: string): Promise<{ action: Action; at: Date; receipt: string }[]>;
  receiptFor(key: string): Promise<string | undefined>;
  append(key: string, customerId: string, action: Action): Promise<string>;
}

export function sampleLedgerIn(db: Db): SampleLedger {
  const receipt = ({ id }: { id: number }): string => `sample-${id}`;
  return {
    async entriesFor(customerId) {
      const rows = await db
        .select()
        .from(sampleLedger)
        .where(eq(sampleLedger.customerId, customerId))
        .orderBy(sampleLedger.id);
      return rows.map((row) => ({ ...row, receipt: receipt(row) }));
    },
    receiptFor: async (key) => (await db.select().from(sampleLedger).where(eq(sampleLedger.key, key))).map(receipt)[0],
    append: (key, customerId, action) =>
      db
        .insert(sampleLedger)
        .values({ key, customerId, action, at: new Date() })
        .onConflictDoUpdate({ target: sampleLedger.key, set: { key } })
        .returning()
        .then((rows) => receipt(only(rows))),
  };
}
