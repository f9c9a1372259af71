const GLB_JSON_SIZE_OFFSET = 12;
const GLB_JSON_OFFSET = 20;

/**
 * Whether an earlier release may have stored a wrong mesh under this file's hash. Only the daemon
 * can tell, from the file. It has the same prefilter.
 */
export async function correctionMayApply(file: Blob, format: string): Promise<boolean> {
  const isGltf = format === "gltf" || format === "glb";
  if (!isGltf && format !== "json" && format !== "obj") {
    return false;
  }
  const bytes = format === "glb" ? await jsonChunk(file) : file;
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(await bytes.arrayBuffer());
  } catch {
    return true;
  }
  return isGltf && (text.includes('"skin"') || text.includes('"weights"'));
}

async function jsonChunk(glb: Blob): Promise<Blob> {
  const header = new DataView(await glb.slice(0, GLB_JSON_OFFSET).arrayBuffer());
  return glb.slice(GLB_JSON_OFFSET, GLB_JSON_OFFSET + header.getUint32(GLB_JSON_SIZE_OFFSET, true));
}
