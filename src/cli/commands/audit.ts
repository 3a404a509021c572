import { stringify } from "csv-stringify/sync";
import type { AuditPage } from "../../store/audit.ts";
import type { AuditRow } from "../../ticket/views/index.ts";
import { readEnvironment } from "../environment.ts";
import type { Host } from "../host.ts";
import { withRecords } from "../storage.ts";

const columns = [
  "time",
  "ticket",
  "escalation",
  "kind",
  "event",
  "user",
  "name",
  "customer",
  "action",
  "target",
  "amount",
  "currency",
  "receipt",
  "detail",
  "type",
] satisfies (keyof AuditRow)[];

export async function auditCommand({ desk }: { desk: string }, host: Host): Promise<void> {
  const { print, outputClosed } = host;
  await withRecords(await readEnvironment(desk, host), "audit", async ({ audit }) => {
    print(columns.join(","));
    for (let after: number | null = 0; after !== null && !outputClosed.aborted; ) {
      const { rows, next }: AuditPage = await audit(after);
      // A reason that starts with "=" must not become a formula in someone's spreadsheet.
      if (rows.length > 0) print(stringify(rows, { columns, escape_formulas: true, eof: false }));
      after = next;
    }
  });
}
