import { createRoot } from "react-dom/client";
import { App } from "./app.tsx";
import { escapeToComposer, restoreLostFocus } from "./focus.ts";

escapeToComposer();
restoreLostFocus();

const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
