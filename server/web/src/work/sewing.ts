import type { ExportFormat, SewResult } from "selvage-client";
import { isThin, panelBox, union } from "../geometry.ts";
import { type Garment, state, update } from "../state.ts";
import { download } from "../ui/dom.ts";
import { withProgress } from "../ui/notices.ts";
import { enqueue, server } from "./server.ts";
import { session } from "./session.ts";
import { loadShape } from "./shapes.ts";

export function canFold({ panels }: Garment): boolean {
  return panels.size > 1 && isThin(union([...panels.values()].map(panelBox)), "z");
}

/** Sews a folded copy of the session, so that the table stays flat for more picking. */
async function sewFolded(): Promise<SewResult> {
  const copy = await server().createSession(await session().get());
  try {
    await copy.fold({ apply: true });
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
