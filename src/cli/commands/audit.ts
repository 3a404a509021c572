import { stringify } from "csv-stringify/sync";
import type { AuditPage } from "../../store/audit.ts";
import type { ActionRow, AuditRow } from "../../ticket/views/index.ts";
import { readEnvironment } from "../environment.ts";
import type { Host } from "../host.ts";
import { withRecords } from "../storage.ts";

const EVENT_COLUMNS = [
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
  "proposed_by",
  "approved_by",
  "proposed_amount",
] satisfies (keyof AuditRow)[];

const ACTION_COLUMNS = [
  "proposed_at",
  "ticket",
  "customer",
  "type",
  "target",
  "status",
  "proposed_by",
  "decided_at",
  "approved_by",
  "rejected_by",
  "proposed_amount",
  "amount",
  "currency",
  "receipt",
  "reason",
] satisfies (keyof ActionRow)[];

export async function auditCommand({ desk, actions }: { desk: string; actions?: boolean }, host: Host): Promise<void> {
  const { print, outputClosed } = host;
  const columns = actions ? ACTION_COLUMNS : EVENT_COLUMNS;
  await withRecords(await readEnvironment(desk, host), "audit", async ({ audit }) => {
    print(columns.join(","));
    for (let after: number | null = 0; after !== null && !outputClosed.aborted; ) {
      const page: AuditPage = await audit(after);
      const rows = actions ? page.actions : page.rows;
      // A reason that starts with "=" must not become a formula in someone's spreadsheet.
      if (rows.length > 0) print(stringify(rows, { columns, escape_formulas: true, eof: false }));
      after = page.next;
    }
  });
}
