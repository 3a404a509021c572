import { useEffect, useState } from "react";
import type { Inspection } from "../src/local/playground/inspection.ts";
import type { Action, Outcome, Place, Snapshot } from "../src/local/playground/protocol.ts";

const INSPECTION_INTERVAL_MS = 500;

export async function send(user: string, action: Action): Promise<Outcome> {
  try {
    const headers = { "content-type": "application/json" };
    const response = await fetch("/api/actions", { method: "POST", headers, body: JSON.stringify({ user, action }) });
    return await response.json();
  } catch {
    return { problem: "The playground is not answering. Is it still running?" };
  }
}

/** Until the new person's first snapshot arrives, the last one stands in, without its private parts. */
export function useSnapshot(user: string): { snapshot: Snapshot | undefined; connected: boolean } {
  const [latest, setLatest] = useState<Snapshot>();
  const [connected, setConnected] = useState(true);

  useEffect(() => {
    const source = new EventSource(`/api/snapshots?${new URLSearchParams({ user })}`);
    source.onmessage = ({ data }) => setLatest(JSON.parse(data));
    source.onopen = () => setConnected(true);
    source.onerror = () => setConnected(false);
    return () => source.close();
  }, [user]);

  const stale = latest && latest.user !== user;
  return {
    snapshot: stale ? { ...latest, user, ephemerals: [], home: undefined, modal: undefined } : latest,
    connected,
  };
}

/** Polled, since the blackboard changes without anything changing in Slack. Undefined until the first answer. */
export function useInspection({ channel, ts }: Place): Inspection | null | undefined {
  const [inspection, setInspection] = useState<Inspection | null>();

  useEffect(() => {
    const unmounted = new AbortController();
    let timer: number | undefined;
    const poll = async (): Promise<void> => {
      try {
        const response = await fetch(`/api/inspection?${new URLSearchParams({ channel, ts })}`, {
          signal: unmounted.signal,
        });
        if (response.ok) setInspection(await response.json());
      } catch {
        // The last answer stays up, and the page already says when the server is gone.
      }
      if (!unmounted.signal.aborted) timer = window.setTimeout(poll, INSPECTION_INTERVAL_MS);
    };
    void poll();
    return () => {
      unmounted.abort();
      window.clearTimeout(timer);
    };
  }, [channel, ts]);

  return inspection;
}
