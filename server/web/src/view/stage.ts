// The canvas and its camera. A frame is drawn only when something asks for one.

import type { PointerLike } from "selvage-client";
import {
  type Box3,
  DirectionalLight,
  HemisphereLight,
  MOUSE,
  PerspectiveCamera,
  Raycaster,
  Scene,
  TOUCH,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { centreOf, sizeOf } from "../geometry.ts";
import { Refusal } from "../ui/wording.ts";

/** The sides from which the camera may look. A body faces +z. */
export const SIDES = {
  front: new Vector3(0, 0, 1),
  back: new Vector3(0, 0, -1),
  side: new Vector3(1, 0, 0),
  above: new Vector3(0, 1, 0.06).normalize(),
  angled: new Vector3(0.42, 0.14, 1).normalize(),
};

/** Pixels left free around what is fitted. The tools lie in the vertical margin. */
const MARGIN = { x: 24, y: 56 };

export class Stage {
  readonly canvas: HTMLCanvasElement;
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(24);
  readonly controls: OrbitControls;
  readonly #renderer: WebGLRenderer;
  readonly #cameraListeners: (() => void)[] = [];
  readonly #drawnFrom = new Vector3();
  #frameRequested = false;
  #contentSize = 1;
  /** Repeats the last fit when the window changes, until the user moves the camera. */
  #refit: (() => void) | null = null;

  /** Throws if the browser has no WebGL 2. */
  constructor(canvas: HTMLCanvasElement) {
    const context = canvas.getContext("webgl2", { antialias: true });
    if (!context) {
      throw new Refusal(
        "This browser gives the page no WebGL 2, which draws the cloth. " +
          "Turn on hardware acceleration in its settings, or try another browser.",
      );
    }
    this.canvas = canvas;
    this.#renderer = new WebGLRenderer({ canvas, context, alpha: true });
    this.#renderer.setClearAlpha(0);

    const lamp = new DirectionalLight(0xffffff, 2.3);
    lamp.position.set(-0.75, 0.6, 1);
    this.camera.add(lamp, lamp.target);
    this.camera.position.z = 1;
    this.scene.add(this.camera, new HemisphereLight(0xffffff, 0xb8b0a4, 1.55));

    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.zoomToCursor = true;
    this.controls.listenToKeyEvents(canvas);
    this.controls.addEventListener("change", () => {
      this.#refit = null;
      this.#updateCamera();
    });
    // The controls report no move shorter than 0.001, which may be much in a mesh's own unit.
    addEventListener("pointermove", () => {
      if (!this.camera.position.equals(this.#drawnFrom)) {
        this.controls.dispatchEvent({ type: "change" });
      }
    });
    canvas.style.removeProperty("cursor");
    canvas.addEventListener("webglcontextrestored", () => this.redraw());
    new ResizeObserver(() => this.#resize()).observe(canvas);
    this.#resize();
  }

  redraw(): void {
    if (this.#frameRequested) {
      return;
    }
    this.#frameRequested = true;
    requestAnimationFrame(() => {
      this.#frameRequested = false;
      this.#renderer.render(this.scene, this.camera);
    });
  }

  onCameraChange(listener: () => void): void {
    this.#cameraListeners.push(listener);
  }

  /** Without orbiting, a drag slides the view instead, and the camera stays square to the table. */
  allowOrbit(allowed: boolean): void {
    this.controls.enableRotate = allowed;
    this.controls.mouseButtons.LEFT = allowed ? MOUSE.ROTATE : MOUSE.PAN;
    this.controls.touches.ONE = allowed ? TOUCH.ROTATE : TOUCH.PAN;
  }

  /** Shows the whole box, from the given side. */
  fit(box: Box3, from: Vector3): void {
    if (box.isEmpty()) {
      return;
    }
    const half = sizeOf(box).multiplyScalar(0.5);
    const reach = (axis: Vector3): number =>
      Math.abs(axis.x * half.x) + Math.abs(axis.y * half.y) + Math.abs(axis.z * half.z);
    const right = this.camera.up.clone().cross(from).normalize();
    const up = from.clone().cross(right);
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const unitsPerPixel = Math.max(
      reach(right) / Math.max(width / 2 - MARGIN.x, width / 4),
      reach(up) / Math.max(height / 2 - MARGIN.y, height / 4),
    );
    const halfAngle = (this.camera.fov * Math.PI) / 360;
    const distance = (unitsPerPixel * height) / 2 / Math.tan(halfAngle) + reach(from) / 2;

    this.#contentSize = half.length() * 2 || 1;
    this.controls.target.copy(centreOf(box)).addScaledVector(up, -20 * unitsPerPixel);
    this.camera.position.copy(this.controls.target).addScaledVector(from, distance || 1);
    this.controls.minDistance = this.#contentSize / 1000;
    this.controls.maxDistance = this.#contentSize * 50;
    this.controls.update();
    this.#updateCamera();
    this.#refit = () => this.fit(box, from);
  }

  /** Where a point is drawn, in pixels from the canvas's corner; null behind the camera. */
  project(point: Vector3): Vector2 | null {
    const { x, y, z } = point.clone().project(this.camera);
    const { clientWidth, clientHeight } = this.canvas;
    return z > 1 ? null : new Vector2(((1 + x) * clientWidth) / 2, ((1 - y) * clientHeight) / 2);
  }

  /** The line of sight through the pointer. */
  sight({ clientX, clientY }: PointerLike): Raycaster {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const at = new Vector2(((clientX - left) / width) * 2 - 1, 1 - ((clientY - top) / height) * 2);
    const sight = new Raycaster();
    sight.setFromCamera(at, this.camera);
    return sight;
  }

  /** The unit vector out of the screen. */
  towardsViewer(): Vector3 {
    return this.camera.getWorldDirection(new Vector3()).negate();
  }

  #resize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    if (clientWidth === 0 || clientHeight === 0) {
      return;
    }
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(clientWidth, clientHeight, false);
    this.camera.aspect = clientWidth / clientHeight;
    this.#refit?.();
    this.#updateCamera();
  }

  /** The clipping planes follow the camera, so that any unit of length works. */
  #updateCamera(): void {
    const distance = this.controls.getDistance();
    this.camera.near = distance / 50;
    this.camera.far = distance * 4 + this.#contentSize * 4;
    this.camera.updateProjectionMatrix();
    this.camera.updateMatrixWorld();
    this.#drawnFrom.copy(this.camera.position);
    for (const listener of this.#cameraListeners) {
      listener();
    }
    this.redraw();
  }
}
