import { type ReactNode, useCallback, useState } from "react";
import type { Action, Outcome } from "../src/local/playground/protocol.ts";
import { send, useSnapshot } from "./api.ts";
import { ChannelPane } from "./channel.tsx";
import { HomePane } from "./home.tsx";
import { Inspector } from "./inspector.tsx";
import { Modal } from "./modal.tsx";
import { HOME, type Route, useRoute } from "./route.ts";
import { SessionContext, useSession } from "./session.ts";
import { Sidebar } from "./sidebar.tsx";
import { SkipLink } from "./skip-link.tsx";
import { stored, useStored } from "./tab-storage.ts";
import { ThreadPane } from "./thread.tsx";
import { TopBar } from "./top-bar.tsx";

const actingAs = stored("acting as", "U0AGENT");

export function App(): ReactNode {
  const user = useStored(actingAs);
  const [problem, setProblem] = useState<string>();
  const { snapshot, connected } = useSnapshot(user);
  const route = useRoute();

  const act = useCallback(
    async (action: Action): Promise<Outcome> => {
      setProblem(undefined);
      const outcome = await send(user, action);
      // A form shows its own problem: the page behind it is out of reach.
      if (outcome.problem && action.type !== "submit") setProblem(outcome.problem);
      return outcome;
    },
    [user],
  );

  if (!snapshot) return <p className="empty">Connecting to the playground…</p>;
  return (
    <SessionContext value={{ ...snapshot, act, warn: setProblem }}>
      {route.channel !== HOME && <SkipLink />}
      <TopBar onActAs={actingAs.set} />
      {!connected && (
        <p className="banner" role="alert">
          The playground has stopped. Start it again to carry on.
        </p>
      )}
      <div className="workspace">
        <Sidebar current={route.channel} />
        <main>{route.channel === HOME ? <HomePane /> : <Conversation {...route} />}</main>
      </div>
      {snapshot.modal && <Modal key={snapshot.modal.id} view={snapshot.modal} />}
      {problem && (
        <div className="toast" role="alert">
          {problem}
          <button type="button" className="icon" aria-label="Dismiss" onClick={() => setProblem(undefined)}>
            ×
          </button>
        </div>
      )}
    </SessionContext>
  );
}

function Conversation({ channel: id, ts }: Route): ReactNode {
  const { channels, messages } = useSession();
  // Only a narrow screen has to choose. A wide one always shows the inspector.
  const [inspecting, setInspecting] = useState(false);
  const channel = channels.find((candidate) => candidate.id === id);
  if (!channel) return <p className="empty">There is no such channel.</p>;

  // A link may name a reply, which opens the thread that holds it.
  const linked = messages.find((message) => message.channel === id && message.ts === ts);
  const threadTs = linked && (linked.thread_ts ?? linked.ts);
  return (
    <>
      <ChannelPane key={id} channel={channel} openTs={threadTs} />
      {threadTs && (
        <ThreadPane
          key={`thread ${threadTs}`}
          channel={channel}
          ts={threadTs}
          inspecting={inspecting}
          onInspect={setInspecting}
        />
      )}
      {threadTs && <Inspector key={`inspector ${threadTs}`} channel={id} ts={threadTs} />}
    </>
  );
}
