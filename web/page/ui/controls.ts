/** The toolbar, the rules, the layers and the theme. */
import { presets } from "../model/presets.js";
import { readPalette } from "../view/colours.js";
import type { App } from "./app.js";
import { button, input, notify, onClick, part, select, setText } from "./dom.js";

const settings = ["grid", "corners", "climb"] as const;
const sliders = ["cost-value", "height-value", "brush", "budget"];

function showSettings({ editor, tool }: App): void {
  const { scene } = editor;
  for (const name of settings) {
    const control = select(name);
    const listed = [...control.options].some(({ value }) => value === scene[name]);
    if (!listed) control.add(new Option(scene[name], scene[name]));
    control.value = scene[name];
  }
  select("corners").disabled = scene.grid !== "square8";
  button("undo").disabled = !editor.canUndo;
  button("redo").disabled = !editor.canRedo;
  for (const id of sliders) setText(`${id}-shown`, input(id).value);
  part("cost-setting").hidden = tool !== "cost";
  part("height-setting").hidden = tool !== "height";
  part("budget-setting").hidden = !input("layer-range").checked;
}

function attachTheme(app: App): void {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  const apply = (dark: boolean): void => {
    dataset.theme = dark ? "dark" : "light";
    app.stage.palette = readPalette();
    app.refresh();
  };
  prefersDark.addEventListener("change", ({ matches }) => {
    apply(matches);
  });
  onClick("theme", () => {
    apply(dataset.theme !== "dark");
  });
  apply(prefersDark.matches);
}

function attachPresets(app: App): void {
  const control = select("preset");
  for (const [key, { title }] of Object.entries(presets)) control.add(new Option(title, key));
  control.addEventListener("change", () => {
    const { make, title, layers } = presets[control.value];
    app.open(make(app.editor.library, title), layers);
  });
  app.onAnswer(() => {
    const { name } = app.editor.scene;
    control.value = Object.keys(presets).find((key) => presets[key].title === name) ?? "";
  });
}

export function attachControls(app: App): void {
  const { editor, stage } = app;
  for (const name of settings) {
    select(name).addEventListener("change", () => {
      editor.configure({ [name]: select(name).value });
    });
  }
  const actions = {
    undo: editor.undo.bind(editor),
    redo: editor.redo.bind(editor),
    fit: stage.fit.bind(stage),
    "zoom-in": stage.camera.zoom.bind(stage.camera, 1.5),
    "zoom-out": stage.camera.zoom.bind(stage.camera, 1 / 1.5),
    dismiss: notify,
  };
  for (const [id, action] of Object.entries(actions)) {
    onClick(id, () => {
      action();
      app.refresh();
    });
  }
  const refresh = app.refresh.bind(app);
  addEventListener("input", refresh);
  new ResizeObserver(refresh).observe(stage.canvas);
  attachTheme(app);
  attachPresets(app);
  app.onAnswer(() => {
    showSettings(app);
  });
}
