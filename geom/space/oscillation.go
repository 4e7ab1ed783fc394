package space

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// Oscillation is simple harmonic motion about a centre, by
// Amplitude·sin(2π·(time − Epoch)/Period + Phase). It keeps the absolute axes.
type Oscillation struct {
	Center        Path
	Amplitude     geom.Vec3 // metres
	Period, Phase float64   // seconds and radians
	Epoch         float64   // seconds
}

// At returns the state at the given time. Unless Period is positive, it is the centre's.
func (p Oscillation) At(time float64) State {
	if !(p.Period > 0) {
		return motion{}.about(p.Center, time)
	}
	omega := 2 * math.Pi / p.Period
	sin, cos := geom.Sincos(float64(omega*since(p.Epoch, time).wrap(wide{hi: p.Period})) + p.Phase)
	offset := p.Amplitude.Scale(sin)
	return motion{offset, p.Amplitude.Scale(omega * cos), offset.Scale(-omega * omega)}.about(p.Center, time)
}
