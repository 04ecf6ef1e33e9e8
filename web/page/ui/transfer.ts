/** Opening, saving and sharing. Whatever fails says why and leaves the current map alone. */
import type { ParseOptions } from "tileway";
import { fileStem, type OpenedFile, openScene, saveScene } from "../model/files.js";
import { decodeLink, encodeLink } from "../model/link.js";
import type { App } from "./app.js";
import { create, element, input, notify, onClick, part, reason, setText } from "./dom.js";

const MAX_FILE_BYTES = 64 << 20;

/** The library names the program's flag that settles a doubt; here that becomes a choice. */
const choices: [hint: RegExp, label: string, answer: ParseOptions][] = [
  [/--header yes/, "It has a header", { header: true }],
  [/--header no/, "It has no header", { header: false }],
  [/--blocked 1 or|\(0 to 1\)/, "1 is a wall", { blocked: [1] }],
  [/--blocked 1 or|\(0 to 1\)/, "0 is a wall", { blocked: [0] }],
  [/--values height/, "Heights", { values: "height" }],
  [/--values cost/, "Costs", { values: "cost" }],
];

async function attempt(what: string, action: () => Promise<void> | void): Promise<void> {
  try {
    await action();
  } catch (error) {
    notify(`Could not ${what}: ${reason(error)}.`, "error");
  }
}

function showDialog(title: string, text: string, controls: HTMLElement[]): HTMLDialogElement {
  const dialog = element("dialog", HTMLDialogElement);
  setText("dialog-title", title);
  setText("dialog-text", text);
  part("dialog-controls").replaceChildren(...controls);
  if (!dialog.open) dialog.showModal();
  return dialog;
}

function choiceButton(textContent: string, onclick: () => void): HTMLElement {
  return create("button", { textContent, onclick, type: "button" });
}

function download(name: string, data: BlobPart): void {
  const href = URL.createObjectURL(new Blob([data]));
  create("a", { href, download: name }).click();
  setTimeout(URL.revokeObjectURL.bind(URL), 60000, href);
}

function openOrAsk(app: App, files: OpenedFile[], answers: ParseOptions): void {
  try {
    const flat = app.layers.filter((name) => name !== "tilt");
    app.open(openScene(app.editor.library, files, answers), flat);
  } catch (error) {
    const open = choices.filter(
      ([hint, , answer]) => hint.test(reason(error)) && !(Object.keys(answer)[0] in answers),
    );
    if (!open.length) throw error;
    const buttons = open.map(([, label, answer]) =>
      choiceButton(label, () => {
        dialog.close();
        void attempt(`open ${files[0].name}`, () => {
          openOrAsk(app, files, { ...answers, ...answer });
        });
      }),
    );
    const doubt = reason(error).replace(/(: |; if [^;]*)add --.*/, "");
    const dialog = showDialog(
      `How should ${files[0].name} be read?`,
      `It is unclear: ${doubt}.`,
      buttons,
    );
  }
}

async function openFiles(app: App, files: File[]): Promise<void> {
  if (!files.length) return;
  await attempt(`open ${files[0].name}`, async () => {
    const read = async (file: File): Promise<OpenedFile> => {
      if (file.size > MAX_FILE_BYTES) throw new Error("it is over 64 MB");
      return { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
    };
    openOrAsk(app, await Promise.all(files.map(read)), {});
  });
}

function saveMap({ editor }: App): void {
  const { files, command } = saveScene(editor.map, editor.scene);
  if (files.length === 1) {
    download(files[0].name, files[0].text);
    notify(`Saved. The program finds the same path with: ${command}`);
    return;
  }
  // Browsers hold back a second download that the user did not ask for.
  const text =
    "This map has heights and costs, which take a file each. Save both, and open them together.";
  showDialog("Save the map", text, [
    ...files.map((file) =>
      choiceButton(`Save ${file.name}`, download.bind(null, file.name, file.text)),
    ),
    create("code", { textContent: command }),
  ]);
}

async function savePicture(app: App): Promise<void> {
  app.stage.cursor = undefined;
  app.render();
  const picture = await new Promise<Blob | null>((done) => {
    app.stage.canvas.toBlob(done);
  });
  if (!picture) throw new Error("the browser gave no image");
  download(`${fileStem(app.editor.scene)}.png`, picture);
}

async function share({ editor, layers }: App): Promise<void> {
  const link = new URL(`#${await encodeLink(editor.map, editor.scene, layers)}`, location.href)
    .href;
  history.replaceState(null, "", link);
  const field = create("input", { id: "link", value: link, readOnly: true, ariaLabel: "Link" });
  showDialog("Share this map", "The whole map is in this link; nothing is uploaded.", [field]);
  field.select();
  try {
    await navigator.clipboard.writeText(link);
    setText("dialog-title", "Link copied");
  } catch {
    // Without leave to use the clipboard, the link stays selected for the user to copy.
  }
}

export async function openLink(app: App): Promise<void> {
  if (location.hash.length <= 1) return;
  await attempt("open the link", async () => {
    const { scene, layers } = await decodeLink(app.editor.library, location.hash.slice(1));
    app.open(scene, layers);
  });
}

export function attachTransfer(app: App): void {
  const picker = input("file");
  onClick("open", picker.click.bind(picker));
  picker.addEventListener("change", () => {
    void openFiles(app, [...(picker.files ?? [])]);
    picker.value = "";
  });
  onClick("save", () => attempt("save the map", saveMap.bind(null, app)));
  onClick("picture", () => attempt("save a picture", () => savePicture(app)));
  onClick("share", () => attempt("share this map", () => share(app)));
  addEventListener("hashchange", () => void openLink(app));

  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") void openFiles(app, [...(event.dataTransfer?.files ?? [])]);
    });
  }
}
