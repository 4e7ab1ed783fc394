// The shaders of solids. Roles and flags are numbered as in Go's package picture.
import { light, rotate } from "./light.js";
import { box, capsule, coil, sphere } from "./meshes.js";

const roles = `
const uint scenery = 0u, dynamic = 1u, kinematic = 2u, projectile = 3u, particle = 4u, sensor = 5u,
  spring = 6u, wheel = 7u, blade = 8u, planet = 9u, marker = 10u;
const uint asleep = 0x10000u, faulty = 0x20000u;`;

export const solidVertex = `${roles}${rotate}
layout(location = 0) in vec4 corner;
layout(location = 1) in vec3 facing;
layout(location = 2) in vec3 position;
layout(location = 3) in vec4 rotation;
layout(location = 4) in vec3 size;
layout(location = 5) in uvec3 tag; // the entity, then the role and flags

uniform mat4 matrix;
uniform vec3 eye, tint;
uniform float focal;
uniform int mesh;
uniform bool faceted, clearPass, xray, showSleep, crowded;
uniform uvec2 selected;

out vec3 at, normal, local;
flat out vec4 paint; // its last part is 1 if it is selected
flat out vec3 extent;
flat out uvec3 who;

const vec3 palette[6] = vec3[](vec3(0.05, 0.62, 0.42), vec3(0.95, 0.46, 0.09), vec3(0.12, 0.36, 0.95),
  vec3(0.92, 0.18, 0.16), vec3(0.44, 0.24, 0.92), vec3(0.90, 0.68, 0.12));

vec3 colourOf(uint role) {
  if ((tag.z & faulty) != 0u) return vec3(1.0, 0.02, 0.3);
  if (role == scenery) return vec3(0.105, 0.125, 0.175) * (mesh == ${box} || faceted ? 1.0 : 3.0);
  if (role == sensor) return vec3(0.2, 0.9, 0.7);
  if (role == spring || role == marker || role == planet) return vec3(0.55, 0.6, 0.7);
  if (role == wheel) return vec3(0.035);
  if (tint != vec3(0.0) && role != kinematic) return tint;
  if (role == kinematic) return mesh == ${capsule} ? palette[0] : vec3(0.62, 0.34, 0.11); // a capsule is a character
  if (role == projectile) return vec3(1.0, 0.7, 0.15);
  vec3 colour = palette[((tag.x ^ tag.y) * 2654435761u >> 12) % 6u];
  return showSleep && (tag.z & asleep) != 0u ? mix(colour, vec3(0.2, 0.24, 0.33), 0.8) : colour;
}

void main() {
  uint role = tag.z & 0xffffu;
  extent = size;
  if (mesh == ${sphere}) { // none is too small to see
    float pixels = role == dynamic || role == scenery ? 1.2 : crowded ? 1.6 : 3.5;
    extent = max(size, vec3(pixels * length(position - eye) / focal));
  }
  local = mesh == ${capsule} || mesh == ${coil} ? corner.xyz * size.x + vec3(0.0, corner.w * size.y, 0.0) : corner.xyz * extent;
  vec4 turn = normalize(rotation);
  at = position + rotate(turn, local);
  normal = rotate(turn, mesh > ${coil} && !faceted ? normalize(facing / size) : facing); // an outline may be stretched
  paint = vec4(colourOf(role), selected != uvec2(0u) && tag.xy == selected);
  who = tag;
  bool isClear = role == sensor || xray && role == scenery;
  gl_Position = isClear == clearPass ? matrix * vec4(at, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}`;

export const solidFragment = `${roles}${light}
uniform int mesh;
uniform bool faceted, clearPass;
in vec3 at, normal, local;
flat in vec4 paint;
flat in vec3 extent;
flat in uvec3 who;
out vec4 pixel;

void main() {
  uint role = who.z & 0xffffu;
  vec3 toEye = normalize(eye - at), colour = paint.rgb;
  vec3 n = normalize(faceted ? cross(dFdx(at / range), dFdy(at / range)) : normal);
  vec3 width = fwidth(local) + 1e-9;
  float lines = gridAt(at), edge = 0.0;
  if (mesh == ${box}) {
    vec3 near = (1.0 - smoothstep(0.5, 1.6, (extent - abs(local)) / width)) * smoothstep(2.0, 6.0, extent / width);
    near = mix(near, vec3(0.0), lessThan(width, 1e-5 * extent)); // the face's own axis
    edge = max(near.x, max(near.y, near.z));
  } else if (!faceted && mesh != ${coil} && role != scenery) { // quarters, to show how it turns
    vec2 side = clamp(local.xz / width.xz, -1.0, 1.0);
    colour *= 0.84 + 0.16 * side.x * side.y;
    if (role == wheel) colour += 0.3 * step(length(local.xz), 0.55 * extent.x) * (1.0 + side.x * side.y);
  }
  if (role == scenery) colour *= 1.0 + 0.55 * lines * smoothstep(0.3, 0.7, n.y) + 0.9 * edge;
  else colour *= 1.0 - 0.45 * edge;

  float lit = sunlit(at, n), rim = pow(1.0 - min(abs(dot(n, toEye)), 1.0), 3.0);
  vec3 shade = illuminate(colour, n, lit);
  if (role == projectile || role == particle) shade = mix(shade, colour, 0.6);
  else if (role != scenery) shade += 0.25 * lit * pow(max(dot(n, normalize(sun + toEye)), 0.0), 48.0) + 0.25 * rim * colour;
  shade += paint.a * (role == scenery ? vec3(0.015, 0.03, 0.03) + edge : vec3(0.12) + rim + edge);
  pixel = finish(hazed(shade, at), clearPass ? 0.16 + 0.4 * edge : 1.0);
}`;

export const shadowFragment = `void main() {}`;

export const pickFragment = `
uniform vec3 eye, forward;
in vec3 at;
flat in uvec3 who;
out uvec4 pixel;
void main() { pixel = uvec4(who, floatBitsToUint(dot(at - eye, forward))); }`;

/** The roles that the pointer can drag. */
export const draggable = [1, 4];
