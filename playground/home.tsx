import { type ReactNode, useEffect } from "react";
import { Blocks } from "./blocks/blocks.tsx";
import { useSession } from "./session.ts";

export function HomePane(): ReactNode {
  const { act, bot, home } = useSession();
  // `act` changes with the person, so each one opens their own Home.
  useEffect(() => void act({ type: "openHome" }), [act]);

  return (
    <section className="pane home" aria-label="Home" tabIndex={-1}>
      <header>
        <h2>{bot.name}</h2>
        <span className="quiet">Home</span>
      </header>
      <div className="scroller">
        {home ? (
          <Blocks blocks={home.blocks} onPress={(press) => act({ type: "clickInView", viewId: home.id, ...press })} />
        ) : (
          <p className="empty">Waiting for {bot.name}…</p>
        )}
      </div>
    </section>
  );
}
