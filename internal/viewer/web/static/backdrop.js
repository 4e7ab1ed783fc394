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

float waves(vec3 p) { return dot(sin(vec3(3.0, 4.0, 5.0) * p + 1.3 * sin(vec3(5.0, 3.0, 7.0) * p.yzx)), vec3(1.0)); }

// Made-up continents, so that a planet can be seen to turn.
vec3 surface(vec3 n) {
  float fine = waves(7.0 * n.yzx), finest = waves(53.0 * n.zxy);
  vec3 ground = vec3(0.06, 0.16, 0.09) * (1.0 + 0.12 * fine + 0.08 * finest);
  return mix(vec3(0.015, 0.07, 0.2), ground, smoothstep(0.0, 0.06, waves(n) + 0.3 * fine + 0.05 * finest + 0.3));
}

vec3 space(vec3 d) {
  vec3 cell = floor(60.0 * d), chance = fract(sin(cell * mat3(12.9, 78.2, 37.7, 39.3, 11.1, 83.1, 73.1, 52.2, 9.1)) * 437.5);
  float star = max(1.0 - 7.0 * length(60.0 * d - cell - 0.2 - 0.6 * chance), 0.0) * pow(fract(91.0 * chance.x), 8.0);
  return vec3(0.003, 0.004, 0.009) + 0.7 * star;
}

void main() {
  vec3 d = normalize(ray);
  vec3 colour = haze == 0.0 ? space(d) : mix(horizon, vec3(0.008, 0.011, 0.022), smoothstep(0.0, 0.5, abs(d.y)));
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
      colour = mix(colour, vec3(0.08, 0.17, 0.36), 0.7 * pow(1.0 - min(sqrt(inside), 1.0), 8.0));
      if (map) gl_FragDepth = 1.0 - near / (reach * radii[i] * dot(d, forward));
    } else {
      float air = exp(-max(miss, 0.0) / 0.006);
      colour = mix(colour, vec3(0.08, 0.17, 0.36), air * (1.0 - 0.7 * smoothstep(0.0, 0.5, -along)));
    }
  }
  pixel = finish(colour, 1.0);
}`;
