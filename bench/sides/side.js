// Each side runs in a process of its own, and is idle while another is measured.

/** `runTicket` resolves when a ticket has its answer. Each request keeps that many in flight, for a time or a count. */
export function serve(runTicket) {
  let number = 0;
  process.on("message", async ({ concurrency, seconds = Infinity, tickets = Infinity }) => {
    const [began, last] = [performance.now(), number + tickets];
    const latencies = [];
    async function client() {
      while (performance.now() - began < seconds * 1_000 && number < last) {
        const start = performance.now();
        await runTicket(++number);
        latencies.push(performance.now() - start);
      }
    }
    await Promise.all(Array.from({ length: concurrency }, client));

    const perSecond = latencies.length / ((performance.now() - began) / 1_000);
    const p50 = latencies.sort((a, b) => a - b)[latencies.length >> 1];
    globalThis.gc();
    const { rss, heapUsed } = process.memoryUsage();
    process.send({ perSecond, p50, rss, heapUsed, peak: process.resourceUsage().maxRSS * 1_024 });
  });
  process.on("disconnect", () => process.exit());
  process.send("ready");
}
