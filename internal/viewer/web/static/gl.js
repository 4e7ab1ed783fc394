// The little that WebGL needs wrapped.

/** A linked pair of shaders. */
export class Program {
  /** @type {Map<string, {location: WebGLUniformLocation | null, type: number}>} */
  #uniforms = new Map();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {string} vertex
   * @param {string} fragment
   */
  constructor(gl, vertex, fragment) {
    this.gl = gl;
    this.program = gl.createProgram();
    let log = "";
    for (const [type, source] of /** @type {const} */ ([[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]])) {
      const shader = gl.createShader(type);
      if (!shader) throw new Error("the graphics context has been lost");
      gl.shaderSource(shader, `#version 300 es\nprecision highp float;\nprecision highp int;\n${source}`);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
      log += gl.getShaderInfoLog(shader);
    }
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) throw new Error(log + gl.getProgramInfoLog(this.program));
    for (let i = 0; i < gl.getProgramParameter(this.program, gl.ACTIVE_UNIFORMS); i++) {
      const info = gl.getActiveUniform(this.program, i);
      if (info) this.#uniforms.set(info.name.replace("[0]", ""), { location: gl.getUniformLocation(this.program, info.name), type: info.type });
    }
  }

  /**
   * Makes it the current program, and sets those of the uniforms that it has.
   * @param {Uniforms} uniforms
   */
  use(uniforms) {
    const { gl } = this;
    gl.useProgram(this.program);
    for (const [name, value] of Object.entries(uniforms)) {
      const { location = null, type = 0 } = this.#uniforms.get(name) ?? {};
      if (typeof value !== "object") {
        if (type === gl.FLOAT) gl.uniform1f(location, Number(value));
        else gl.uniform1i(location, Number(value));
      } else if (type === gl.FLOAT_VEC2) gl.uniform2fv(location, value);
      else if (type === gl.FLOAT_VEC3) gl.uniform3fv(location, value);
      else if (type === gl.FLOAT_VEC4) gl.uniform4fv(location, value);
      else if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(location, false, value);
      else if (type === gl.UNSIGNED_INT_VEC2) gl.uniform2uiv(location, [...value]);
    }
  }
}

/** @typedef {Record<string, number | boolean | number[] | Float32Array>} Uniforms */

/**
 * Returns a square framebuffer with a depth texture, and with a colour buffer of four integers if asked.
 * @param {WebGL2RenderingContext} gl
 * @param {number} size
 * @param {boolean} integers
 */
export function target(gl, size, integers) {
  const framebuffer = gl.createFramebuffer();
  const depth = gl.createTexture();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.bindTexture(gl.TEXTURE_2D, depth);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT32F, size, size);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depth, 0);
  if (integers) {
    const colour = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, colour);
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA32UI, size, size);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, colour);
  }
  return { framebuffer, depth, size };
}

/** @type {(gl: WebGL2RenderingContext) => boolean} Whether there is no graphics card behind it. */
export function isSoftware(gl) {
  const info = gl.getExtension("WEBGL_debug_renderer_info");
  return info !== null && /swiftshader|llvmpipe|software/i.test(gl.getParameter(info.UNMASKED_RENDERER_WEBGL));
}
