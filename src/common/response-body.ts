/** Stops at `maxBytes`, whatever size the response was said to be. */
export async function bodyUpTo({ body }: Response, maxBytes: number): Promise<Buffer | "too large"> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > maxBytes) return "too large";
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
