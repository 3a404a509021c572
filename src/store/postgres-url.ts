import pg from "pg";
import { errorCode, SetupError } from "../common/errors.ts";

const UNVERIFIED =
  "The server's certificate could not be verified. Add sslrootcert=PATH to the URL, naming the file of the CA that signed it. With sslmode=verify-full it must also bear the URL's host name.";

const ADVICE: Record<string, string> = {
  "28P01": "Check its user and password.",
  "28000": "Check its user, and that the server lets this machine in. It may need sslmode=require.",
  "3D000": "The server has no database of that name. Create it with createdb.",
  ERR_INVALID_URL: "Percent-encode any #, / or ? in its password.",
  ENOENT: "Check the path of its socket, and of any sslrootcert, sslcert or sslkey.",
};

/** Connects with `sslmode` meaning what it means to psql. By itself, pg verifies the certificate in every mode. */
export async function connectAsPsql<Connection>(
  url: string,
  connect: (connectionString: string) => Promise<Connection>,
): Promise<Connection> {
  const [address = "", ...query] = url.split("?");
  const given = new URLSearchParams(query.join("?"));
  const inMode = (sslmode: string): string => {
    const parameters = new URLSearchParams({ ...Object.fromEntries(given), sslmode, uselibpqcompat: "true" });
    parameters.delete("sslrootcert", "system");
    return `${address}?${parameters}`;
  };

  const [mode, rootCert] = [given.get("sslmode"), given.get("sslrootcert")];
  // Node's own authorities are public ones, which vouch only for a name.
  if (rootCert === "system" || (mode === "verify-ca" && !rootCert)) return connect(inMode("verify-full"));
  if (mode === "require" || mode === "verify-ca" || mode === "verify-full") return connect(inMode(mode));
  if (mode !== "prefer" && mode !== "allow") return connect(url);
  return connect(inMode("prefer")).catch((error) => {
    // pg gives this failure no code.
    if (error instanceof Error && error.message.includes("does not support SSL")) return connect(inMode("disable"));
    throw error;
  });
}

/** Only the server's own words are repeated, as another library's can quote the URL. */
export function databaseRefusal(cause: unknown): SetupError {
  if (cause instanceof SetupError) return cause;
  const code = errorCode(cause) ?? "no answer";
  const root = cause instanceof Error && cause.cause instanceof Error ? cause.cause : cause;
  const advice =
    ADVICE[code] ??
    (/CERT|UNABLE_TO_/.test(code) ? UNVERIFIED : undefined) ??
    (root instanceof pg.DatabaseError ? `It said: ${root.message}.` : undefined) ??
    "Check its address and sslmode, and that the server is running.";
  return new SetupError(`Cannot use the database at DATABASE_URL (${code}). ${advice}`, { cause });
}
