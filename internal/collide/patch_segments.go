package collide

import "math"

// Where two round sides cross at a small angle θ, a tilt φ sends their point of contact along them by φ·r/sin²θ, where r is the sum
// of their radii. Held at one point, they would rock and sink in by φ²·r/(2·sin²θ). So they also get a point as far as that to either side.

// segments adds the ends of the stretch over which two segments run side by side, or may come to touch by tilting.
func (p *patch) segments(flush float64) {
	a0, b0 := p.ofA.Points[0], p.ofB.Points[0]
	u, v := p.ofA.Points[1].Sub(a0), p.ofB.Points[1].Sub(b0)
	across, radii, tilt := u.Reject(p.normal), p.ofA.bendAt(0.5)+p.ofB.bendAt(0.5), float64(rockingTilts*p.tilt)
	sinSq := u.Cross(v).LenSq() / (u.LenSq() * v.LenSq())
	mayRock := sinSq < rockingSinSq && float64(tilt*tilt)*radii > 2*rockingFlush*flush*sinSq
	if !mayRock && !(sinSq < parallelSinSq) || across.LenSq() < 0.5*u.LenSq() {
		return
	}
	// Both are measured along a, as seen down the normal.
	across = across.Scale(1 / across.LenSq())
	start, length := b0.Sub(a0).Dot(across), v.Dot(across)
	lo, hi := max(min(start, start+length), 0), min(max(start, start+length), 1)
	shareSq := parallelSinSq // of the radii, by which the crests may be apart
	if side := p.normal.Cross(u).Unit(); mayRock && v.Dot(side) != 0 {
		shareSq = clamp(tilt*tilt/sinSq, parallelSinSq, rockingShare*rockingShare)
		rate := v.Dot(side) / length
		crossing, span := start-b0.Sub(a0).Dot(side)/rate, 0.99*math.Sqrt(shareSq)*radii/math.Abs(rate)
		lo, hi = max(lo, crossing-span), min(hi, crossing+span)
	}
	if !(lo <= hi) {
		return
	}
	for _, t := range [2]float64{lo, hi} {
		onA, alongB := a0.AddScaled(u, t), (t-start)/length
		d := b0.AddScaled(v, alongB).Sub(onA)
		bendA := p.ofA.bendAt(t)
		bend := bendA + p.ofB.bendAt(alongB)
		gap, aside := d.Dot(p.normal), d.Reject(p.normal)
		switch sq := aside.LenSq(); {
		case sq < shareSq*bend*bend:
			// Round surfaces whose crests are apart meet between them, and that much lower.
			p.add(onA.AddScaled(aside, bendA/bend), gap+(bend-math.Sqrt(float64(bend*bend)-sq)))
		case sq <= flush*flush:
			p.add(onA, gap)
		}
	}
}
