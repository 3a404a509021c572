import pg from "pg";

/** Runs one statement on the Postgres server at that URL. */
export async function onServer(serverUrl: string, statement: string) {
  const admin = new pg.Client(serverUrl);
  await admin.connect();
  return (await admin.query(statement).finally(() => admin.end())).rows;
}

export async function dropDatabases(serverUrl: string, prefix: string) {
  const names = await onServer(serverUrl, `select datname from pg_database where starts_with(datname, '${prefix}')`);
  for (const { datname } of names) await onServer(serverUrl, `drop database ${datname} with (force)`);
}
