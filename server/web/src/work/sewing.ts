import type { ExportFormat, SewResult } from "selvage-client";
import { state, update } from "../state.ts";
import { download } from "../ui/dom.ts";
import { withProgress } from "../ui/notices.ts";
import { canFold, fold } from "./fold.ts";
import { enqueue, server } from "./server.ts";
import { session } from "./session.ts";
import { loadShape } from "./shapes.ts";

/** Sews a folded copy of the session, so that the table stays flat for more picking. */
async function sewFolded(): Promise<SewResult> {
  const content = await session().get();
  const transforms = fold(state);
  for (const [name, panel] of Object.entries(content.panels)) {
    panel.transform = transforms.get(name) ?? panel.transform;
  }
  const copy = await server().createSession(content);
  try {
    return await copy.sew({ method: state.method });
  } finally {
    await copy.delete();
  }
}

export function sew(): void {
  enqueue(() =>
    withProgress("Sewing…", async () => {
      const folding = state.fold && canFold(state);
      const { mesh } = await (folding ? sewFolded() : session().sew({ method: state.method }));
      update({ sewn: await loadShape(mesh.id), extending: null, firstEnd: null });
    }),
  );
}

export function downloadSewn(format: ExportFormat): void {
  const id = state.sewn?.record.id;
  if (id) {
    const name = `garment.${format}`;
    enqueue(() =>
      withProgress(`Writing ${name}…`, async () => {
        download(await server().meshes.export(id, format, { normals: format === "glb" }), name);
      }),
    );
  }
}
