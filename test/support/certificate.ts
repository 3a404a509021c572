import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { scratchFolder } from "./scratch.ts";

/** A certificate for localhost that is its own authority, which nothing trusts unless it is given `path`. */
export async function privateCertificate() {
  const dir = await scratchFolder();
  const [keyPath, path] = [join(dir, "key.pem"), join(dir, "certificate.pem")];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost".split(" ");
  execFileSync("openssl", [...request, "-keyout", keyPath, "-out", path], { stdio: "ignore" });
  return { key: await readFile(keyPath), cert: await readFile(path), path };
}
