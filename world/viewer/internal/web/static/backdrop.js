// The shaders of what lies behind the solids: the sky, a floor to judge motion by, and planets.
import { light, rotate } from "./light.js";

export const mostPlanets = 4;

export const backdropVertex = `
uniform vec3 forward, right, up;
uniform vec2 pane;
uniform float focal;
out vec3 ray;
void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, across = corner * pane / (2.0 * focal);
  ray = forward + across.x * right + across.y * up;
  gl_Position = vec4(corner, 0.0, 1.0);
}`;

export const backdropFragment = `${light}${rotate}
uniform vec3 forward;
uniform bool floored, map;
uniform float level, near;
uniform int planets;                        // the farthest first
uniform vec4 bearings[${mostPlanets}];      // the way to the centre, and the eye's height in radii
uniform vec4 rotations[${mostPlanets}], radii;
in vec3 ray;
out vec4 pixel;

vec3 surface(vec3 n) {
  float land = sin(5.0 * n.x + 2.0 * sin(7.0 * n.y)) + sin(6.0 * n.y + 2.0 * sin(5.0 * n.z)) + sin(7.0 * n.z + 2.0 * sin(11.0 * n.x));
  return mix(vec3(0.02, 0.085, 0.24), vec3(0.06, 0.17, 0.13), smoothstep(0.55, 0.65, land));
}

void main() {
  vec3 d = normalize(ray);
  vec3 colour = planets > 0 ? vec3(0.003, 0.004, 0.009) : mix(horizon, vec3(0.008, 0.011, 0.022), smoothstep(0.0, 0.5, abs(d.y)));
  gl_FragDepth = 1.0;

  float t = (level - eye.y) / d.y;
  vec3 at = eye + abs(t) * d, upward = vec3(0.0, 1.0, 0.0);
  float lines = gridAt(at);
  if (floored && t > 0.0 && d.y < 0.0) {
    colour = hazed(illuminate(vec3(0.034, 0.043, 0.066) * (1.0 + 1.1 * lines), upward, sunlit(at, upward)), at);
  }

  for (int i = 0; i < planets; i++) {
    // In radii. Working from the height keeps the digits that the distance to the centre would lose.
    vec3 centre = bearings[i].xyz;
    float height = max(bearings[i].w, 1e-9), along = (1.0 + height) * dot(d, centre), tangent = height * (2.0 + height);
    float miss = along > 0.0 ? (1.0 + height) * length(cross(d, centre)) - 1.0 : height;
    float inside = height < 1.0 ? along * along - tangent : -miss * (2.0 + miss);
    if (along > 0.0 && inside > 0.0) {
      float reach = tangent / (along + sqrt(inside));
      vec3 n = normalize(reach * d - (1.0 + height) * centre);
      colour = surface(rotate(rotations[i] * vec4(-1.0, -1.0, -1.0, 1.0), n)) * (0.3 + 0.9 * max(dot(n, sun), 0.0));
      colour = mix(colour, vec3(0.08, 0.17, 0.36), 0.8 * pow(1.0 - min(sqrt(inside), 1.0), 4.0));
      if (map) gl_FragDepth = 1.0 - near / (reach * radii[i] * dot(d, forward));
    } else {
      float air = exp(-max(miss, 0.0) / 0.006);
      colour = mix(colour, vec3(0.08, 0.17, 0.36), air * (1.0 - 0.7 * smoothstep(0.0, 0.5, -along)));
    }
  }
  pixel = finish(colour, 1.0);
}`;
