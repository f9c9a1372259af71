// The sample T-shirt: its pattern, the seams that it needs, and where its pieces go.

import { type Change, type ListInput, newGesture } from "selvage-client";
import patternFile from "../../../../api/examples/t-shirt.dxf";
import { seamName } from "../names.ts";
import { state, unplacedPieces } from "../state.ts";
import { act } from "./actions.ts";
import { drape } from "./draping.ts";
import { beginGarment } from "./garments.ts";
import { isSampleSewn, SAMPLE_PLACES, SAMPLE_SEAMS, type SampleSide } from "./guide.ts";
import { addSource } from "./patterns.ts";
import { putPiece } from "./pieces.ts";
import { note, notes } from "./recent.ts";
import { wrapIntoRows } from "./rows.ts";
import { deletionOf, putSeam } from "./seams.ts";
import { abortable, patientServer } from "./server.ts";
import { edit, refresh } from "./session.ts";
import { withTask } from "./task.ts";

export function beginSample(): Promise<void> {
  return withTask("Laying out the sample…", async () => {
    await beginGarment();
    const file = new File([patternFile], "t-shirt.dxf");
    const gesture = newGesture();
    const session = patientServer().session(notes().id);
    await addSource(file, await session.import(file, { ...abortable(), gesture }));
    note({ title: "Sample T-shirt", isSample: true });
    await refresh();
    await wrapIntoRows(gesture);
    note({ freshAt: state.revision });
  });
}

function borderOf([panel, side]: SampleSide): ListInput {
  const corners = state.pieces.get(panel)?.shape.record.marks?.corners ?? [];
  const [from, to] = [corners[side], corners[(side + 1) % corners.length]];
  return { panel, from: { vertex: from }, to: { vertex: to } };
}

function allSeams(): Change[] {
  let borders = 0;
  return SAMPLE_SEAMS.flatMap(({ title, a, b }, index) => {
    const sides = [a, ...b];
    const names = sides.map(() => `border ${++borders}`);
    const lists = sides.map(
      (side, at): Change => ({ op: "put", kind: "list", name: names[at], value: borderOf(side) }),
    );
    return [...lists, putSeam(seamName(index + 1, title), { a: [names[0]], b: names.slice(1) })];
  });
}

function placing(piece: string): Change[] {
  const point = SAMPLE_PLACES.get(piece)?.point;
  return point ? [putPiece(piece, { on_body: { point, follow_seams: true } })] : [];
}

/** Sews and places what the user has not, as one undo step, and drapes the shirt. */
export function finishSample(): void {
  act(async () => {
    const sewing = isSampleSewn() ? [] : [...deletionOf([...state.lists.keys()]), ...allSeams()];
    const changes = [...sewing, ...unplacedPieces().flatMap(placing)];
    if (changes.length > 0) {
      await edit(changes);
    }
    await drape();
  });
}
