// The GLSL that solids and the backdrop share: sun, shadow, haze and the ground's grid. Colours are linear until `finish`.

export const rotate = `
vec3 rotate(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }`;

export const light = `
uniform vec3 eye, sun;
uniform float range;       // of the camera from its target, in metres
uniform bool shadows;
uniform mat4 sunMatrix;
uniform float texel;       // of the shadow map, in metres
uniform highp sampler2DShadow shadowMap;
uniform vec3 grid;         // the ground's X and Z at the origin, and the spacing of its lines
uniform float haze;

const vec3 horizon = vec3(0.030, 0.040, 0.066);

float sunlit(vec3 at, vec3 normal) {
  if (!shadows) return 1.0;
  vec3 p = (sunMatrix * vec4(at + 2.0 * texel * normal + texel * sun, 1.0)).xyz;
  float outside = smoothstep(0.85, 1.0, max(max(abs(p.x), abs(p.y)), abs(p.z)));
  p = 0.5 * p + 0.5;
  vec3 step = vec3(0.6, 0.25, 0.0) / float(textureSize(shadowMap, 0).x);
  float lit = textureLod(shadowMap, p + step, 0.0) + textureLod(shadowMap, p - step, 0.0);
  return mix(0.5 * lit, 1.0, outside);
}

// How much of a pixel the lines at whole numbers cover. They fade before they would crowd together.
float ruled(vec2 p, vec2 width) {
  vec2 line = clamp(1.0 - abs(fract(p - 0.5) - 0.5) / width, 0.0, 1.0) * (1.0 - smoothstep(0.03, 0.2, width));
  return max(line.x, line.y);
}

float gridAt(vec3 at) {
  vec2 p = (at.xz + grid.xy) / grid.z, width = fwidth(p) + 1e-6;
  return 0.5 * ruled(p, width) + ruled(p / 10.0, width / 10.0);
}

vec3 illuminate(vec3 colour, vec3 normal, float lit) {
  vec3 ambient = mix(vec3(0.16, 0.15, 0.18), vec3(0.30, 0.35, 0.46), 0.5 + 0.5 * normal.y);
  return colour * (ambient + vec3(1.0, 0.94, 0.84) * max(dot(normal, sun), 0.0) * lit);
}

vec3 hazed(vec3 colour, vec3 at) {
  return mix(colour, horizon, haze * (1.0 - exp(-0.3 * max(length(at - eye) / range - 1.1, 0.0))));
}

vec4 finish(vec3 colour, float alpha) { return vec4(pow(colour, vec3(1.0 / 2.2)), alpha); }`;
