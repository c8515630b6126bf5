import {
  BoxGeometry, type BufferGeometry, CapsuleGeometry, Color, CylinderGeometry, DataTexture, DirectionalLight, Fog,
  HemisphereLight, Mesh, MeshStandardMaterial, PerspectiveCamera, PlaneGeometry, RepeatWrapping, Scene,
  SphereGeometry, SRGBColorSpace, Vector3, WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { RobotAnimation } from "./data";
import { element } from "./dom";

const WIDTH = 720, HEIGHT = 400, MARGIN = 36;
const LEFT = "#0072b2", RIGHT = "#d55e00";

// MuJoCo's sizes are half-lengths, and its long axis is z.
function geometryOf(type: string, [a, b, c]: number[]): BufferGeometry {
  if (type === "box") return new BoxGeometry(2 * a, 2 * b, 2 * c);
  if (type === "capsule") return new CapsuleGeometry(a, 2 * b, 6, 16).rotateX(Math.PI / 2);
  if (type === "cylinder") return new CylinderGeometry(a, a, 2 * b).rotateX(Math.PI / 2);
  return type === "ellipsoid" ? new SphereGeometry(1).scale(a, b, c) : new SphereGeometry(a);
}

function footstepMarks(footsteps: number[]): Mesh[] {
  return Array.from({ length: footsteps.length / 4 }, (_, i) => {
    const [x, y, z, heading] = footsteps.slice(4 * i, 4 * i + 4);
    const mark = new Mesh(new BoxGeometry(0.2, 0.1, 0.006), new MeshStandardMaterial({ color: i % 2 ? LEFT : RIGHT }));
    mark.position.set(x, y, z);
    mark.rotation.z = heading;
    return mark;
  });
}

class Stage {
  readonly renderer = new WebGLRenderer({ antialias: true });
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(35, WIDTH / HEIGHT, 0.05, 60);
  private readonly sun = new DirectionalLight(0xffffff, 1.8);
  private readonly controls: OrbitControls;
  private readonly meshes: Mesh[];

  constructor(first: RobotAnimation) {
    const height = first.base_m[2];
    this.renderer.setSize(WIDTH, HEIGHT, false);
    this.renderer.shadowMap.enabled = this.sun.castShadow = true;
    this.scene.background = new Color(0x8fa3b8);
    this.camera.up.set(0, 0, 1);
    this.camera.position.set(2.2 * height, -3.6 * height, 1.7 * height);
    this.controls = new OrbitControls(this.camera, this.renderer.domElement);
    this.controls.target.set(0, 0, height);
    this.scene.fog = new Fog(0x8fa3b8, 6 * height, 18 * height);
    const tiles = new DataTexture(new Uint8Array([0, 1, 1, 0].flatMap((dark) => (dark ? [60, 80, 105, 255] : [80, 103, 130, 255]))), 2, 2);
    tiles.wrapS = tiles.wrapT = RepeatWrapping;
    tiles.repeat.set(60, 60);
    tiles.needsUpdate = true;
    const floor = new Mesh(new PlaneGeometry(60, 60, 30, 30), new MeshStandardMaterial({ map: tiles }));
    floor.receiveShadow = true;
    const sky = new HemisphereLight(0xffffff, 0x556070, 1.6);
    sky.position.set(0, 0, 1);
    this.meshes = first.shapes.map(({ type, size_m, rgba: [r, g, b] }) => {
      const mesh = new Mesh(geometryOf(type, size_m), new MeshStandardMaterial({ color: new Color().setRGB(r, g, b, SRGBColorSpace) }));
      mesh.castShadow = mesh.receiveShadow = true;
      return mesh;
    });
    this.scene.add(floor, sky, this.sun, this.sun.target, ...this.meshes, ...footstepMarks(first.footsteps));
  }

  draw(animation: RobotAnimation, frame: number): void {
    this.meshes.forEach((mesh, i) => {
      const [x, y, z, qw, qx, qy, qz] = animation.shapes[i].poses.slice(7 * frame, 7 * frame + 7);
      mesh.position.set(x, y, z);
      mesh.quaternion.set(qx, qy, qz, qw).normalize();
    });
    const target = this.controls.target;
    const shift = new Vector3().fromArray(animation.base_m, 3 * frame).sub(target);
    shift.z *= 0.1; // It follows stairs, but not each step's bounce.
    target.add(shift);
    this.camera.position.add(shift);
    this.sun.target.position.copy(target);
    this.sun.position.copy(target).add(new Vector3(1, -2, 4));
    this.controls.update();
    this.renderer.render(this.scene, this.camera);
  }
}

// A bar for each foot wherever it bears load, over a time axis, with a cursor at the replay's frame.
function drawFootfalls(canvas: HTMLCanvasElement, animation: RobotAnimation, frame: number): void {
  canvas.width = canvas.clientWidth;
  const pen = canvas.getContext("2d")!;
  const frames = animation.base_m.length / 3, step = (canvas.width - 2 * MARGIN) / frames;
  pen.font = "13px sans-serif";
  animation.ground_force_n.forEach((force, i) => {
    pen.fillStyle = i % 2 ? RIGHT : LEFT;
    if (i < 2) pen.fillText(i ? "right" : "left", 0, 18 + 24 * i);
    if (force > 1) pen.fillRect(MARGIN + Math.floor(i / 2) * step, 4 + 24 * (i % 2), step + 0.5, 20);
  });
  pen.fillStyle = "#000";
  pen.textAlign = "center";
  pen.fillRect(MARGIN + frame * step, 0, 2, 52);
  for (let second = 0; second <= frames * animation.frame_s + 1e-6; ++second) {
    const x = MARGIN + (second / animation.frame_s) * step;
    pen.fillRect(x, 50, 1, 5);
    pen.fillText(`${second} s`, x, 68);
  }
}

// Returns the player, and a function that gives it another animation of the same robot.
export function player(first: RobotAnimation): [HTMLElement, (fresh: RobotAnimation) => void] {
  let animation = first, playing = true, visible = false, time = 0, last = performance.now();
  let stage: Stage | undefined;
  try {
    stage = new Stage(first);
  } catch {
    // No WebGL: the footfalls still show.
  }
  const button = element("button", "", "Pause"), clock = element("span", "clock");
  const slider = Object.assign(document.createElement("input"), { type: "range", min: "0", ariaLabel: "time" });
  const footfalls = Object.assign(document.createElement("canvas"), { height: 72, className: "footfalls" });
  const setPlaying = (on: boolean) => (button.textContent = (playing = on) ? "Pause" : "Play");
  button.onclick = () => setPlaying(!playing);
  slider.oninput = () => {
    setPlaying(false);
    time = (slider.valueAsNumber + 0.5) * animation.frame_s;
  };
  const tick = () => {
    const now = performance.now(), frames = animation.base_m.length / 3;
    time = (time + (playing ? (now - last) / 1000 : 0)) % (frames * animation.frame_s);
    last = now;
    const frame = Math.min(frames - 1, Math.floor(time / animation.frame_s));
    slider.max = String(frames - 1);
    slider.value = String(frame);
    clock.textContent = `${(frame * animation.frame_s).toFixed(2)} s`;
    if (visible) {
      stage?.draw(animation, frame);
      drawFootfalls(footfalls, animation, frame);
    }
    // No faster than this, since training may be sharing the cores.
    setTimeout(() => requestAnimationFrame(tick), 25);
  };
  tick();
  const picture = stage?.renderer.domElement ?? element("p", "", "The 3D replay needs WebGL.");
  const root = element("div", "player", picture, footfalls, element("div", "timeline", slider), element("div", "controls", button, clock));
  new IntersectionObserver((entries) => (visible = entries.at(-1)!.isIntersecting)).observe(root);
  return [root, (fresh) => (animation = fresh)];
}
