// Memory over 10,000 tickets, and the time for a ticket as the database fills.

const MB = 1e6;
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Copies the first thousand tickets, with their events, calls and checkpoints, until there are that many thousand. */
function filling(thousands) {
  const copies = `generate_series(1, ${thousands - 1}) as copy where`;
  return `
    insert into tickets (id, lane, opened_at, status, position, calls, micro_usd)
      select id + copy * 1000, lane, opened_at, status, position, calls, micro_usd from tickets, ${copies} id <= 1000;
    insert into events select ticket_id + copy * 1000, position, version, at, event from events, ${copies} ticket_id <= 1000;
    insert into checkpoints select ticket_id + copy * 1000, run_id, attempt, conversation from checkpoints, ${copies} ticket_id <= 1000;
    insert into calls (ticket_id, run_id, agent, engine, model, at, micro_usd, warm_micro_usd, priced, estimated)
      select ticket_id + copy * 1000, run_id, agent, engine, model, at, micro_usd, warm_micro_usd, priced, estimated
      from calls, ${copies} ticket_id <= 1000;
    select setval('tickets_id_seq', ${thousands * 1_000})`;
}

export async function longRuns({ postgres, startSide }) {
  const worker = await startSide("backline", "memory");
  const samples = [];
  for (let thousand = 0; thousand < 10; thousand++) samples.push(await worker.run({ concurrency: 50, tickets: 1_000 }));
  worker.stop();

  const sides = { small: await startSide("backline", "small"), large: await startSide("backline", "large") };
  for (const side of Object.values(sides)) await side.run({ concurrency: 50, tickets: 1_000 });
  await postgres.query("large", filling(100));
  for (const name of Object.keys(sides)) await postgres.query(name, "vacuum analyze");
  await postgres.query("large", "checkpoint");

  const times = { small: [], large: [] };
  for (let round = 0; round < 7; round++) {
    for (const [name, side] of Object.entries(sides))
      times[name].push((await side.run({ concurrency: 1, tickets: 60 })).p50);
  }
  for (const side of Object.values(sides)) side.stop();

  return {
    peakMegabytes: samples.at(-1).peak / MB,
    residentMegabytes: samples.map(({ rss }) => Math.round(rss / MB)),
    heapMegabytes: samples.map(({ heapUsed }) => Math.round(heapUsed / MB)),
    storedRatio: median(times.large) / median(times.small),
  };
}
