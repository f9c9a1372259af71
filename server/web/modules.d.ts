// The bundler makes a string of a pattern file.
declare module "*.dxf" {
  const text: string;
  export default text;
}

// It serves a body as a file of its own, and gives its address.
declare module "*.glb" {
  const address: string;
  export default address;
}

/** Whether the bundle has assets/picking.wasm. */
declare const HAS_PICKING_MODULE: boolean;

// The package has no types of its own.
declare module "swagger-ui-dist/swagger-ui-bundle.js" {
  export default function showSwaggerUi(options: Record<string, unknown>): unknown;
}
