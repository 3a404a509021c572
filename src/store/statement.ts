import { type Placeholder, type SQL, sql } from "drizzle-orm";
import { PgDialect } from "drizzle-orm/pg-core";
import type { Db } from "./database.ts";

/**
 * SQL that every ticket runs many times. It is built once, and Postgres plans it once for each connection. One statement
 * is one transaction, which saves the round trips for BEGIN and COMMIT.
 */
export function statement<Values extends object, Row>(
  name: string,
  build: (value: (key: keyof Values & string) => Placeholder) => SQL,
): (db: Db, values: Values) => Promise<Row[]> {
  const query = new PgDialect().sqlToQuery(build((key) => sql.placeholder(key)));
  return async (db, values) => {
    const result = await db._.session
      .prepareQuery(query, undefined, name, false)
      .execute(values as Record<string, unknown>);
    return (result as { rows: Row[] }).rows;
  };
}
