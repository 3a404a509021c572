import { useEffect, useState } from "react";
import type { Inspection } from "../src/local/playground/inspection.ts";
import type { Action, Attachment, Outcome, Place, Snapshot } from "../src/local/playground/protocol.ts";

const INSPECTION_INTERVAL_MS = 500;
const RECONNECT_MS = 1_000;
// Not kept in sessionStorage, which a duplicated tab inherits.
const tab = crypto.randomUUID();

export function send(user: string, action: Action): Promise<Outcome> {
  return post<Outcome>("/api/actions", "application/json", JSON.stringify({ user, tab, action }));
}

export function upload(file: File): Promise<Attachment | { problem: string }> {
  const query = new URLSearchParams({ name: file.name, type: file.type });
  // Read first, so that a folder or a file that has gone is not taken for a server that has stopped.
  return file.arrayBuffer().then(
    (content) => post<Attachment>(`/api/files?${query}`, "application/octet-stream", content),
    () => ({ problem: `${file.name} could not be read.` }),
  );
}

async function post<Answer>(path: string, type: string, body: BodyInit): Promise<Answer | { problem: string }> {
  try {
    const response = await fetch(path, { method: "POST", headers: { "content-type": type }, body });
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
    let socket: WebSocket;
    let timer: number | undefined;
    const connect = (): void => {
      socket = new WebSocket(`ws://${location.host}/api/snapshots?${new URLSearchParams({ user, tab })}`);
      socket.onmessage = ({ data }) => setLatest(JSON.parse(data));
      socket.onopen = () => setConnected(true);
      socket.onclose = () => {
        setConnected(false);
        timer = window.setTimeout(connect, RECONNECT_MS);
      };
    };
    connect();
    return () => {
      window.clearTimeout(timer);
      socket.onmessage = null;
      socket.onclose = null;
      // Closing a socket that is still connecting is logged as an error.
      if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
      else socket.close();
    };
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
