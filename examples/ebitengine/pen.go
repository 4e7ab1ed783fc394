package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/fulcrum/fulcrum/geom"
)

const (
	width, height    = 720, 800 // pixels
	pixelsPerMetre   = 48
	originX, originY = 224, 788 // where the table's origin is drawn
	haloReach        = 20       // pixels
)

// capsuleShader shades a capsule by the distance to its surface, which gives both a smooth edge and a halo.
// Its custom attribute is the pixel's place along and across the capsule, the half length and the radius.
const capsuleShader = `//kage:unit pixels
package main

var Reach float

func Fragment(_ vec4, _ vec2, colour vec4, c vec4) vec4 {
	d := length(vec2(max(abs(c.x)-c.z, 0), c.y)) - c.w
	body := clamp(0.5-d, 0, 1)
	fade := clamp(1-d/Reach, 0, 1)
	halo := 0.4 * colour.a * fade * fade * fade
	return vec4(colour.rgb, 1) * mix(halo, 1, body)
}
`

// pen gathers glowing capsules, given in the table's metres, and draws them in one call.
type pen struct {
	shader   *ebiten.Shader
	options  ebiten.DrawTrianglesShaderOptions
	vertices []ebiten.Vertex
	indices  []uint16
}

func newPen() (*pen, error) {
	shader, err := ebiten.NewShader([]byte(capsuleShader))
	if err != nil {
		return nil, err
	}
	p := &pen{shader: shader}
	p.options.Uniforms = map[string]any{"Reach": float32(haloReach)}
	return p, nil
}

// stroke adds a capsule from a to b. Glow is the strength of its halo.
func (p *pen) stroke(a, b geom.Vec3, radius float64, rgb uint32, glow float64) {
	middle, along := a.Lerp(b, 0.5).Scale(pixelsPerMetre), at(1, 0)
	if a != b {
		along = b.Sub(a).Unit()
	}
	half, r := b.Sub(a).Len()*pixelsPerMetre/2, radius*pixelsPerMetre
	margin := r + 1
	if glow > 0 {
		margin += haloReach
	}
	n := uint16(len(p.vertices))
	p.indices = append(p.indices, n, n+1, n+2, n+1, n+2, n+3)
	for _, u := range [2]float64{-half - margin, half + margin} {
		for _, v := range [2]float64{-margin, margin} {
			corner := middle.AddScaled(along, u).AddScaled(at(-along.Y, along.X), v)
			p.vertices = append(p.vertices, ebiten.Vertex{
				DstX: float32(originX + corner.X), DstY: float32(originY - corner.Y),
				ColorR: float32(rgb>>16) / 255, ColorG: float32(rgb>>8&0xff) / 255, ColorB: float32(rgb&0xff) / 255,
				ColorA:  float32(glow),
				Custom0: float32(u), Custom1: float32(v), Custom2: float32(half), Custom3: float32(r),
			})
		}
	}
}

func (p *pen) dot(centre geom.Vec3, radius float64, rgb uint32, glow float64) {
	p.stroke(centre, centre, radius, rgb, glow)
}

func (p *pen) flush(screen *ebiten.Image) {
	screen.DrawTrianglesShader(p.vertices, p.indices, p.shader, &p.options)
	p.vertices, p.indices = p.vertices[:0], p.indices[:0]
}
