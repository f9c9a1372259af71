// Compiled, never run: what the installed package's types must accept and refuse.
import { pointerRay, type RayResult, type Selvage, SelvageError } from "selvage-client";
import * as THREE from "three";

declare const selvage: Selvage;
declare const event: PointerEvent;
declare const canvas: HTMLCanvasElement;
const session = selvage.session("id");
const object = new THREE.Mesh();
const mesh = "id";

const { position, quaternion, scale } = object;
await session.putPanel("a", { mesh, transform: object.matrixWorld });
await session.putPanel("a", { mesh, transform: object.matrixWorld.elements });
await session.putPanel("a", { mesh, transform: new Float32Array(16) });
await session.putPanel("a", { mesh, transform: { position, rotation: quaternion, scale } });
await session.pick({ ray: new THREE.Raycaster().ray });
await session.pick({ ray: new THREE.Line3() });
await session.pick({ ray: pointerRay(new THREE.OrthographicCamera(), event, canvas) });
await selvage.api.POST("/v1/plane/raycast", {
  body: { ray: new THREE.Ray(), plane: new THREE.Plane() },
});
await selvage.createSession(await session.get({ expand: "lists" }));
await session.putList("a", await session.getList("a"));
await session.putSeam("a", { ...(await session.getSeam("a")), flip: true });

await selvage.createSession({
  mesh,
  lists: {
    hem: { side_at: { point: position }, corner_span: 5 },
    dart: { from: { vertex: 1 }, to: { edge: 4, t: 0.5 } },
  },
});

const params = { path: { id: "id", name: "hem" } };
const list = "/v1/sessions/{id}/lists/{name}";
(await selvage.api.PUT(list, { params, body: { edges: [0] } })).data?.edges.at(0);
(await selvage.api.POST(`${list}/gather`, { params, body: { edge: 0 } })).data?.list?.points.at(0);

const ray = new THREE.Ray();
(await selvage.meshes.raycast(mesh, { ray })) satisfies RayResult;
(await selvage.meshes.raycast(mesh, { rays: [ray] })).results satisfies RayResult[];

(await session.import(new Blob(), { size: "M", unit: "mm", replace: true })).pieces[0]
  ?.panels satisfies string[] | undefined;
// @ts-expect-error: no such unit
await session.import("", { unit: "yard" });

// @ts-expect-error: a vector is no transform
await session.putPanel("a", { mesh, transform: { x: 1, y: 2, z: 3 } });
// @ts-expect-error: a rotation is a quaternion
await session.putPanel("a", { mesh, transform: { rotation: object.rotation } });
// @ts-expect-error: a misspelt member
await session.pick({ point: position, maxDistance: 1 });
// @ts-expect-error: a pick needs a ray or a point
await session.pick({ panel: "a" });
// @ts-expect-error: there may be no snap
console.log((await session.pick({ ray })).snap.edge);
// @ts-expect-error: no such route
await selvage.api.GET("/v1/panels");
// @ts-expect-error: no such code
console.log(new SelvageError("busy", "").code === "too_busy");
