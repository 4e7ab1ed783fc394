// An orbiting camera. It moves at once, and the viewer re-centres its pictures on it a moment later.
import { add, clamp, cross, dot, length, matrix, scale, sub, unit } from "./maths.js";
import { nobody } from "./wire.js";

/** @typedef {import("./maths.js").Vec} Vec */
/** @typedef {import("./wire.js").Frame} Frame */
/** @typedef {{x: number, y: number, width: number, height: number}} Box In CSS pixels, from the top left. */

const halfField = 0.4; // radians
const chaseMilliseconds = 150; // that it lags behind what it chases

export class Camera {
  /** @type {Vec} From the followed entity, or else from the bubble's origin. */
  target = [0, 0, 0];
  bubble = nobody;
  follow = nobody;
  /** Metres. While it is 0, the next picture chooses it. */
  distance = 0;
  yaw = 0;
  pitch = 0;
  chase = false;
  #heading = NaN;
  #adapted = 0;

  /** @param {boolean} map */
  constructor(map) {
    this.map = map;
  }

  /** @param {Omit<import("./wire.js").CameraHint, "floor" | "xray">} hint */
  reset({ target, follow, distance, yaw, pitch, chase }) {
    Object.assign(this, { target, follow, distance, yaw, pitch, chase, bubble: nobody });
    this.#heading = NaN;
  }

  /** @param {Frame} frame */
  adapt(frame) {
    const [pane] = frame.panes;
    if (frame.map !== this.map || frame.asked !== this.follow) return;
    this.bubble = pane.bubble;
    if (this.distance === 0) {
      this.target = add(frame.target, pane.centre);
      this.distance = Math.max((this.map ? 3.6 : 2.6) * pane.radius, 4);
    }
    if (this.chase && frame.follow !== nobody && Math.hypot(pane.heading[0], pane.heading[2]) > 0.3) {
      const heading = Math.atan2(-pane.heading[0], -pane.heading[2]);
      const behind = Number.isNaN(this.#heading) ? 0 : this.#heading;
      const now = performance.now();
      const share = Number.isNaN(this.#heading) ? 1 : 1 - Math.exp((this.#adapted - now) / chaseMilliseconds);
      const turn = share * Math.atan2(Math.sin(heading - behind), Math.cos(heading - behind));
      this.#adapted = now;
      this.#heading = behind + turn;
      this.yaw += turn;
    }
  }

  /** @param {string} entity */
  startFollowing(entity) {
    Object.assign(this, { follow: entity, target: [0, 0, 0], chase: false });
  }

  /** @param {Frame} frame The last picture in which it was followed. */
  stopFollowing(frame) {
    const target = this.map ? this.target : add(frame.panes[0].origin, this.focusIn(frame));
    Object.assign(this, { target, follow: nobody, chase: false });
  }

  /** @type {(frame: Frame) => Vec} Where it is looking, in a picture's coordinates. */
  focusIn(frame) {
    return frame.asked === this.follow && frame.map === this.map ? sub(this.target, frame.target) : [0, 0, 0];
  }

  /** @type {(dx: number, dy: number) => void} In pixels. */
  orbit(dx, dy) {
    this.yaw -= 0.006 * dx;
    this.pitch = clamp(this.pitch + 0.006 * dy, -1.55, 1.55);
  }

  /** @type {(dx: number, dy: number, sight: Sight) => void} In pixels. */
  pan(dx, dy, sight) {
    const metres = this.distance / sight.focal;
    this.target = add(add(this.target, sight.right, -dx * metres), sight.up, dy * metres);
  }

  /** @param {number} factor */
  zoom(factor) {
    if (this.distance > 0) this.distance = clamp(this.distance * factor, 0.01, 1e14);
  }
}

/** What a camera sees of one picture in one part of the canvas. */
export class Sight {
  /**
   * @param {Camera} camera
   * @param {Frame} frame
   * @param {Box} box
   * @param {number} canvasHeight Stacked panes are cropped from it, so that their view is no wider.
   */
  constructor(camera, frame, box, canvasHeight) {
    const { yaw, pitch } = camera;
    this.box = box;
    this.distance = camera.distance || 10;
    this.focus = camera.focusIn(frame);
    /** @type {Vec} */
    this.forward = [-Math.sin(yaw) * Math.cos(pitch), -Math.sin(pitch), -Math.cos(yaw) * Math.cos(pitch)];
    this.right = unit(cross(this.forward, [0, 1, 0]));
    this.up = cross(this.right, this.forward);
    this.eye = add(this.focus, this.forward, -this.distance);
    this.near = this.distance / 50;
    /** In pixels. */
    this.focal = Math.min(canvasHeight, box.width) / 2 / Math.tan(halfField);
    const rows = [scale(this.right, (2 * this.focal) / box.width), scale(this.up, (2 * this.focal) / box.height), this.forward, this.forward];
    this.matrix = matrix(rows, this.eye, [0, 0, -2 * this.near, 0]); // there is no far plane
  }

  /** @type {(x: number, y: number) => boolean} */
  holds(x, y) {
    const { box } = this;
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
  }

  /** @type {(point: Vec) => [number, number] | null} Where a point is on the canvas; null if it is outside the pane. */
  project(point) {
    const { box } = this;
    const from = sub(point, this.eye);
    const pixels = this.focal / dot(from, this.forward);
    const x = box.x + box.width / 2 + pixels * dot(from, this.right);
    const y = box.y + box.height / 2 - pixels * dot(from, this.up);
    return pixels > 0 && this.holds(x, y) ? [x, y] : null;
  }

  /** @type {(x: number, y: number, depth: number) => Vec} The point under a pixel, that far along the line of sight. */
  unproject(x, y, depth) {
    const { box, focal } = this;
    const ray = add(add(this.forward, this.right, (x - box.x - box.width / 2) / focal), this.up, (box.y + box.height / 2 - y) / focal);
    return add(this.eye, ray, depth);
  }

  /** @type {(planet: import("./wire.js").Planet) => number[]} The way to its centre, and the eye's height in radii. */
  bearing({ centre, radius }) {
    const from = sub(centre, this.eye);
    return [...unit(from), length(from) / radius - 1];
  }
}
