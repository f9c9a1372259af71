// The workbench. `work/` talks to the server and writes `state.ts`; `view/` and `ui/` draw that
// state; `tools/` turns the pointer into work.

import { type State, subscribe } from "./state.ts";
import { connectStageKeys } from "./tools/keys.ts";
import { Pointer } from "./tools/pointer.ts";
import { Preview } from "./tools/preview.ts";
import { connectCommands, openLatest } from "./ui/commands.ts";
import { byId } from "./ui/dom.ts";
import { showHint } from "./ui/hint.ts";
import { type IconName, icon } from "./ui/icons.ts";
import { connectKeyboard } from "./ui/keyboard.ts";
import { dropOutdatedNotices, notify } from "./ui/notices.ts";
import { showSidebar } from "./ui/sidebar.ts";
import { showToolbar } from "./ui/toolbar.ts";
import { explain } from "./ui/wording.ts";
import { CursorView } from "./view/cursor.ts";
import { Stage } from "./view/stage.ts";
import { Views } from "./view/views.ts";
import { enqueue } from "./work/actions.ts";
import { onChangeElsewhere } from "./work/recent.ts";
import { isCancellation } from "./work/server.ts";
import { refresh } from "./work/session.ts";

/** What changes at every frame of a drag or a drape concerns only a part of the page. */
const STAGE_ONLY: (keyof State)[] = ["moving", "gathering", "settling"];
const NOT_ON_STAGE: (keyof State)[] = ["task", "link", "touching"];

function draw(views: Views, changed: (keyof State)[]): void {
  if (!changed.every((member) => NOT_ON_STAGE.includes(member))) {
    views.draw();
  }
  if (!changed.every((member) => STAGE_ONLY.includes(member))) {
    showHint();
    showToolbar(views);
    showSidebar();
    dropOutdatedNotices();
  }
}

async function start(): Promise<void> {
  const stage = new Stage(byId("canvas"));
  const views = new Views(stage);
  const preview = new Preview(new CursorView(stage));
  subscribe((changed) => draw(views, changed));
  await openLatest();

  new Pointer(stage, views, preview);
  connectStageKeys(stage, views, preview);
  connectCommands();
  connectKeyboard(() => views.fit());
  onChangeElsewhere(() => enqueue(refresh));
}

function fail(error: unknown): void {
  document.body.classList.add("failed");
  showHint(["The workbench did not start.", { text: "Try again", act: () => location.reload() }]);
  if (!isCancellation(error)) {
    notify("error", explain(error));
  }
}

for (const node of document.querySelectorAll<HTMLElement>("[data-icon]")) {
  node.prepend(icon(node.dataset.icon as IconName));
}
enqueue(() => start().catch(fail));
