import { readFile, symlink } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** The functions that hold SQL. Each becomes a call to the method of that name on its `db`, which is the stand-in. */
const QUERIES = {
  "src/store/accounts.ts": ["holdAccount", "accountHistory"],
  "src/store/checkpoints.ts": ["takeOverCheckpoint"],
  "src/store/incidents.ts": [
    "changingIncidents",
    "loadIncident",
    "submitToIncident",
    "incidentsChangedSince",
    "saveReport",
    "freeReports",
    "reportsOfIncident",
    "assignReports",
    "forgetInIncidents",
  ],
  "src/store/journal.ts": ["loadTicket", "loadTickets"],
  "src/store/spend.ts": ["loadUsage"],
  "src/store/ticket-index.ts": [
    "ticketInThread",
    "ticketsWithMessage",
    "takeDueTickets",
    "noteAccounts",
    "noteDeletion",
    "wasDeleted",
    "noteOwnMessages",
  ],
};

const REPLACEMENTS = [
  ...Object.entries(QUERIES).flatMap(([file, names]) =>
    names.map((name) => [file, name, `async (db, ...given) => db.${name}(...given)`]),
  ),
  ["src/store/statement.ts", "statement", "(name) => (db, values) => db[name](values)"],
  [
    "src/store/batch.ts",
    "batched",
    "(name) => ({ together: (db, input) => db[name](input), alone: (db, input) => db[name](input) })",
  ],
];

const ROLES = { real: "src/work/jobs/roles.ts", scripted: "test/simulation/stand-ins/roles.ts" };

function replaced(source, file, from, to) {
  const changed = source.replace(from, to);
  if (changed === source) throw new Error(`${file} no longer has ${from}. Bring test/simulation up to date with it.`);
  return changed;
}

/**
 * Bundles the product's own source into that folder, with its SQL and its roles replaced, and gives the bundle's path.
 * Cutting here keeps the seams out of src, and leaves the code around each query real.
 */
export async function bundle(folder, safeguard) {
  async function load({ path }) {
    const file = relative(ROOT, path).replaceAll(sep, "/");
    if (file === ROLES.real) return { contents: `export * from ${JSON.stringify(join(ROOT, ROLES.scripted))};` };

    let source = (await readFile(path, "utf8")).replaceAll("import.meta.url", JSON.stringify(pathToFileURL(path)));
    for (const [, name, body] of REPLACEMENTS.filter(([own]) => own === file)) {
      const declaration = new RegExp(`export (async )?function ${name}\\b`);
      source = replaced(source, file, declaration, `export const ${name} = ${body};\n$1function unused_${name}`);
    }
    if (safeguard?.file === file) source = replaced(source, file, safeguard.from, safeguard.to);
    return { contents: source, loader: "ts" };
  }

  const outfile = join(folder, "simulation.mjs");
  await symlink(join(ROOT, "node_modules"), join(folder, "node_modules"), "junction");
  await build({
    entryPoints: [join(ROOT, "test/simulation/thread.ts")],
    outfile,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    target: "node20",
    plugins: [{ name: "stand-ins", setup: (builder) => builder.onLoad({ filter: /\.ts$/ }, load) }],
  });
  return outfile;
}
