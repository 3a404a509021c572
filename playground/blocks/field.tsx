import { type ReactNode, useId } from "react";
import type { Input } from "../../src/local/slack/block-kit/blocks.ts";
import { Words } from "./words.tsx";

type Element<Type> = Extract<Input["element"], { type: Type }>;
type Attributes = { id: string; name: string; "aria-invalid": boolean; "aria-describedby": string };

/** An input block. Its control is named for the block, which is how a submission's values are keyed. */
export function Field({ input, error }: { input: Input; error: string | undefined }): ReactNode {
  const id = useId();
  const { element, block_id: name, hint, optional } = input;
  const attributes = { id, name, "aria-invalid": error !== undefined, "aria-describedby": `${id}-notes` };

  return (
    <div className="field">
      <div>
        <label id={`${id}-label`} htmlFor={id}>
          <Words text={input.label} />
        </label>
        {optional && <span className="quiet"> (optional)</span>}
      </div>
      {drawControl(element, attributes)}
      <div id={`${id}-notes`}>
        {error && (
          <p className="error" role="alert">
            {error}
          </p>
        )}
        {hint && (
          <div className="quiet">
            <Words text={hint} />
          </div>
        )}
      </div>
    </div>
  );
}

function drawControl(element: Input["element"], attributes: Attributes): ReactNode {
  switch (element.type) {
    case "plain_text_input":
    case "number_input": {
      const box = { ...attributes, defaultValue: element.initial_value, placeholder: element.placeholder?.text };
      if (element.type === "number_input") return <input {...box} inputMode="decimal" autoComplete="off" />;
      return element.multiline ? <textarea {...box} /> : <input {...box} autoComplete="off" />;
    }
    case "static_select":
      return <Select element={element} attributes={attributes} />;
    case "radio_buttons":
    case "checkboxes":
      return <Choices element={element} attributes={attributes} />;
  }
}

function Select({ element, attributes }: { element: Element<"static_select">; attributes: Attributes }): ReactNode {
  const drawOptions = (options: typeof element.options): ReactNode =>
    options?.map(({ value, text }) => (
      <option key={value} value={value}>
        {text.text}
      </option>
    ));
  return (
    <select {...attributes} defaultValue={element.initial_option?.value ?? ""}>
      <option value="">{element.placeholder?.text ?? "Select an item"}</option>
      {drawOptions(element.options)}
      {element.option_groups?.map(({ label, options }) => (
        <optgroup key={label.text} label={label.text}>
          {drawOptions(options)}
        </optgroup>
      ))}
    </select>
  );
}

function Choices({
  element,
  attributes,
}: {
  element: Element<"radio_buttons" | "checkboxes">;
  attributes: Attributes;
}): ReactNode {
  const { id, name, ...aria } = attributes;
  const isOne = element.type === "radio_buttons";
  const initial = isOne ? [element.initial_option] : (element.initial_options ?? []);
  return (
    <fieldset className="radios" aria-labelledby={`${id}-label`} {...aria}>
      {element.options.map(({ value, text, description }) => (
        <label key={value}>
          <input
            type={isOne ? "radio" : "checkbox"}
            name={name}
            value={value}
            defaultChecked={initial.some((option) => option?.value === value)}
          />
          <div>
            <Words text={text} />
            {description && (
              <div className="quiet">
                <Words text={description} />
              </div>
            )}
          </div>
        </label>
      ))}
    </fieldset>
  );
}
