// Draws a body and a garment from three sides. It runs in the page that draping.js opens.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** Each view's turn about the vertical, and its place across the picture in metres. */
const VIEWS = [
  { degrees: 0, x: -1.08 },
  { degrees: -60, x: 0.05 },
  { degrees: -160, x: 1.14 },
];

async function load(file: number[], material: THREE.Material): Promise<THREE.Object3D> {
  const { scene } = await new GLTFLoader().parseAsync(new Uint8Array(file).buffer, "");
  scene.traverse((object) => {
    if (!(object instanceof THREE.Mesh)) return;
    if (!object.geometry.hasAttribute("normal")) object.geometry.computeVertexNormals();
    object.material = material;
    object.castShadow = true;
    object.receiveShadow = true;
  });
  return scene;
}

function keyLight(): THREE.Light {
  const light = new THREE.DirectionalLight(0xfff6ec, 2);
  light.position.set(-2.5, 4, 4);
  light.castShadow = true;
  light.shadow.mapSize.set(2048, 2048);
  light.shadow.radius = 5;
  light.shadow.normalBias = 0.012;
  light.shadow.intensity = 0.6;
  Object.assign(light.shadow.camera, { left: -2.2, right: 2.2, top: 2.2, bottom: -1.5 });
  return light;
}

function stage(figure: THREE.Object3D): THREE.Scene {
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0xf6f5f3);
  const fill = new THREE.DirectionalLight(0xe8f0ff, 0.6);
  fill.position.set(4, 1, 2);
  scene.add(new THREE.HemisphereLight(0xffffff, 0x77716a, 1.3), keyLight(), fill);
  for (const { degrees, x } of VIEWS) {
    const view = figure.clone();
    view.rotation.y = THREE.MathUtils.degToRad(degrees);
    view.position.x = x;
    scene.add(view);
  }
  return scene;
}

/** Takes the bytes of two GLB files: a body in centimetres, and a garment in metres. */
export async function draw(
  bodyFile: number[],
  garmentFile: number[],
  color: string,
): Promise<void> {
  const cloth = new THREE.MeshStandardMaterial({ color, roughness: 0.9, side: THREE.DoubleSide });
  const plaster = new THREE.MeshStandardMaterial({ color: 0xe2ddd6, roughness: 0.5 });
  const body = await load(bodyFile, plaster);
  body.scale.setScalar(0.01);
  const figure = new THREE.Group().add(body, await load(garmentFile, cloth));

  const camera = new THREE.PerspectiveCamera(9, innerWidth / innerHeight, 5, 20);
  camera.position.set(0, 1.6, 12);
  camera.lookAt(0, 0.86, 0);
  const renderer = new THREE.WebGLRenderer({ antialias: true, preserveDrawingBuffer: true });
  renderer.shadowMap.enabled = true;
  renderer.setPixelRatio(2);
  renderer.setSize(innerWidth, innerHeight);
  renderer.render(stage(figure), camera);
  document.body.style.margin = "0";
  document.body.append(renderer.domElement);
}
