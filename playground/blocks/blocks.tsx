import { Children, type ReactNode } from "react";
import type { Block, Control, Input } from "../../src/local/slack/block-kit/blocks.ts";
import type { Button, TextObject } from "../../src/local/slack/block-kit/elements.ts";
import { targetOf } from "../route.ts";
import { useSession } from "../session.ts";
import { Chart } from "./chart.tsx";
import { Prose, Words } from "./words.tsx";

type OnPress = (press: { actionId: string; value?: string }) => unknown;
type Handlers = { onPress: OnPress; drawInput?(input: Input): ReactNode };
type Element = Control | TextObject | { type: "image"; alt_text: string };

export function Blocks({ blocks, ...handlers }: Handlers & { blocks: Block[] }): ReactNode {
  return <div className="blocks">{byPosition(blocks, (block) => drawBlock(block, handlers))}</div>;
}

/** Slack makes up new ids on each update, so keys from them would take the focus off a button. */
function byPosition<T>(items: readonly T[], draw: (item: T) => ReactNode): ReactNode {
  return Children.toArray(items.map(draw));
}

function drawBlock(block: Block, { onPress, drawInput }: Handlers): ReactNode {
  const draw = (element: Element): ReactNode => <div>{drawElement(element, onPress)}</div>;
  switch (block.type) {
    case "header":
      return (
        <h3>
          <Words text={block.text} />
        </h3>
      );
    case "section":
      return (
        <div className="section">
          <div className="section-text">
            {block.text && draw(block.text)}
            {block.fields && <div className="fields">{byPosition(block.fields, draw)}</div>}
          </div>
          {block.accessory && draw(block.accessory)}
        </div>
      );
    case "context":
    case "actions":
      return <div className={block.type}>{byPosition<Element>(block.elements, draw)}</div>;
    case "divider":
      return <hr />;
    case "rich_text":
    case "markdown":
      return <Prose block={block} />;
    case "image":
      return draw(block);
    case "data_visualization":
      return <Chart block={block} />;
    case "input":
      return drawInput?.(block) ?? <NotDrawn what="inputs in a message" />;
  }
}

function drawElement(element: Element, onPress: OnPress): ReactNode {
  switch (element.type) {
    case "mrkdwn":
    case "plain_text":
      return <Words text={element} />;
    case "button":
      return <BlockButton button={element} onPress={onPress} />;
    case "image":
      // The page fetches nothing from the network.
      return <span className="quiet">[{element.alt_text}]</span>;
    default:
      return <NotDrawn what={element.type} />;
  }
}

function BlockButton({ button, onPress }: { button: Button; onPress: OnPress }): ReactNode {
  const { workspaceUrl } = useSession();

  function press(): void {
    if (button.confirm && !confirm(button.confirm.text.text)) return;
    const target = targetOf(button.url ?? "", workspaceUrl);
    if (target?.external) open(target.href, "_blank", "noreferrer");
    else if (target) location.hash = target.href;
    onPress({ actionId: button.action_id, value: button.value });
  }

  return (
    <button
      type="button"
      className={`button ${button.style ?? ""}`}
      aria-label={button.accessibility_label}
      onClick={press}
    >
      <Words text={button.text} />
    </button>
  );
}

function NotDrawn({ what }: { what: string }): ReactNode {
  return <p className="quiet">The playground does not draw {what}.</p>;
}
