import { type ReactNode, useState } from "react";
import { goTo } from "./route.ts";
import { useSession } from "./session.ts";

/** A button for each story, which leads to where it unfolds. */
export function Stories(): ReactNode {
  const { act, stories } = useSession();
  const [playing, setPlaying] = useState(false);

  async function play(label: string): Promise<void> {
    setPlaying(true);
    const { channel, ts } = await act({ type: "play", label });
    setPlaying(false);
    if (channel) goTo({ channel, ts });
  }

  if (stories.length === 0) return null;
  return (
    <div className="stories">
      {stories.map((label) => (
        <button key={label} type="button" className="button" disabled={playing} onClick={() => play(label)}>
          {label}
        </button>
      ))}
    </div>
  );
}
