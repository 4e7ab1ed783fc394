package stack

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/geom"
)

// hertz returns the frequency for a block of cubes, of the given masses in turn.
func hertz(wide, high, deep int, side float64, mass func(i int) float64) float64 {
	var s Survey
	for i := range wide * high * deep {
		place := geom.Vec3{X: float64(i % wide), Y: float64(i / wide % high), Z: float64(i / wide / high)}
		s.Add(&Body{Place: place.Scale(side), Girth: side / 2, Outer: side * math.Sqrt(3) / 2, InvMass: 1 / mass(i)})
	}
	return s.Frequency(9.81) / (2 * math.Pi)
}

func alike(int) float64 { return 1 }

// A tower of unit cubes is seen to buckle at 50 Hz when it is 21 high.
func TestTowerGetsItsMarginAgainstBuckling(t *testing.T) {
	assert.InEpsilon(t, 50*math.Sqrt(bucklingMargin), hertz(1, 21, 1, 1, alike), 0.05)
	assert.InEpsilon(t, hertz(1, 21, 1, 1, alike), hertz(30, 21, 1, 1, alike), 1e-6, "a wall buckles as a tower does")
	assert.Less(t, hertz(10, 21, 10, 1, alike), 50.0, "a block does not")
}

func TestSmallerBodiesNeedTheRootOfTheScaleMore(t *testing.T) {
	assert.InEpsilon(t, 10*hertz(5, 10, 5, 1, alike), hertz(5, 10, 5, 0.01, alike), 1e-6)
}

func TestOrdinaryHeapsAreEasy(t *testing.T) {
	assert.Zero(t, hertz(1, 1, 1, 0.001, alike))
	assert.Zero(t, hertz(20, 1, 20, 0.001, alike), "one layer")
	assert.Less(t, hertz(15, 8, 15, 0.6, func(i int) float64 { return float64(1 + i*37%100) }), 50.0, "crates of 1 to 100 kg")
	assert.Less(t, hertz(15, 8, 15, 0.6, func(i int) float64 { return min(0.01+100*float64(i), 100) }), 75.0, "one light body")
}

func TestAWallThatIsLockedToItsPlaneDoesNotBuckleOutOfIt(t *testing.T) {
	locked := func(wide int) float64 {
		var s Survey
		for i := range wide * 21 {
			s.Add(&Body{Place: geom.Vec3{X: float64(i % wide), Y: float64(i / wide)}, Girth: 0.5, Outer: math.Sqrt(3) / 2, InvMass: 1, IsInPlane: true})
		}
		return s.Frequency(9.81) / (2 * math.Pi)
	}
	assert.InEpsilon(t, hertz(30, 21, 30, 1, alike), locked(30), 1e-3, "it is as firm as a block")
	assert.InEpsilon(t, hertz(1, 21, 1, 1, alike), locked(1), 1e-6, "a tower can still buckle within the plane")
}

func TestBodiesOnASlopeAreNoStack(t *testing.T) {
	strewn := func(aloft int) float64 {
		var s Survey
		for i := range 20 {
			s.Add(&Body{Place: geom.Vec3{X: float64(i), Y: float64(i)}, Girth: 0.01, Outer: 0.6, InvMass: 1, IsOnGround: i >= aloft})
		}
		return s.Frequency(9.81)
	}
	assert.Zero(t, strewn(0))
	assert.InEpsilon(t, math.Sqrt(9.81*2/(mostStrain*0.02)), strewn(1), 1e-9, "one on another")
}

func TestAHeapIsSofterOnlyWhileItsBodiesMoveAgainstEachOther(t *testing.T) {
	block := func(together, apart float64) float64 {
		var s Survey
		for i := range 4000 {
			place := geom.Vec3{X: float64(i % 20), Y: float64(i / 20 % 10), Z: float64(i / 200)}
			s.Add(&Body{Place: place.Scale(0.1), Velocity: geom.Vec3{X: together + apart*float64(i%2*2-1)}, Girth: 0.05, Outer: 0.09, InvMass: 1})
		}
		return s.Frequency(9.81)
	}
	assert.InEpsilon(t, block(0, 0), block(30, 0.01), 1e-9)
	assert.InEpsilon(t, block(0, 0)/math.Sqrt(flowingTimes), block(30, 1), 1e-9)
}
