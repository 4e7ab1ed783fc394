package kernels

import (
	"unsafe"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// ShotOrigin is where a projectile came from.
type ShotOrigin struct {
	Emitter ecs.Entity
	Delay   float64 // of its first substep, the time before it was fired
}

// Shots is a run of projectiles, as columns of equal length.
type Shots struct {
	Position     []components.Position
	Velocity     []components.Velocity
	Trail        []Trail
	Projectile   []components.Projectile
	Origin       []ShotOrigin
	GravityScale []components.GravityScale // may be nil
	Corridor     []Corridor                // for Confine
}

// Corridor is a row of [Shots.Corridor].
type Corridor = layout.Corridor[float64]

// Curves holds the drag coefficients of each components.DragModel.
type Curves = [layout.Curves][layout.CurveLength]float64

const (
	// CanFly is false on 32-bit processors that pack a Projectile more tightly than the kernels read it.
	CanFly = unsafe.Offsetof(components.Projectile{}.Ballistic) == unsafe.Offsetof(layout.Survey[float64]{}.Projectile.Ballistic)
	// MostShots is how many a Flier takes at once. They and its own columns then stay in the nearest cache.
	MostShots = 128
)

// A Flier moves shots. Set its Flight and Curves first.
type Flier struct {
	layout.Flight[float64]
	Curves *Curves

	// What Fly and Confine have to say of each shot: see [layout.Survey], [layout.Advance] and [layout.Confine].
	Left, Gap, Within [MostShots]float64
	Before            [MostShots]components.Velocity // as they were

	speed, middle, braking, curve [MostShots]float64
	columns                       [10]column
}

type (
	columnKernel func(table *byte, rows int, params *float64)
	flightStages struct{ survey, firstLoss, secondLoss, advance, confine columnKernel }
)

var flightGo = flightStages{surveyGo, firstLossGo, secondLossGo, advanceGo, confineGo}

// Fly takes the shots from lo up to hi through one hop as if nothing were in their way. It writes their Position, Velocity and Trail.
func (f *Flier) Fly(s *Shots, lo, hi int) {
	done := 0
	if vector := vectorFlight(); vector != nil {
		done = (hi - lo) &^ 3
		f.run(vector, s, lo, 0, done)
	}
	f.run(&flightGo, s, lo+done, done, hi-lo-done)
}

// Confine looks at the hops of n shots that have just been flown, from a row of s and a place in f's own columns on.
func (f *Flier) Confine(s *Shots, row, at, n int) {
	run := func(kernel columnKernel, n int) {
		c := &f.columns
		c[0], c[1], c[2] = columnOf(s.Trail[row:], n, nil), columnOf(s.Projectile[row:], n, nil), columnOf(s.Corridor[row:], n, nil)
		c[3], c[4] = columnOf(f.Gap[at:], n, nil), columnOf(f.Within[at:], n, nil)
		kernel((*byte)(unsafe.Pointer(c)), n, &f.Dt)
		row, at = row+n, at+n
	}
	if vector := vectorFlight(); vector != nil && n >= 4 {
		run(vector.confine, n&^3)
		n &= 3
	}
	if n > 0 {
		run(flightGo.confine, n)
	}
}

// run takes n shots, the first of which is in a row of s and at a place in f's own columns.
func (f *Flier) run(stages *flightStages, s *Shots, row, at, n int) {
	if n == 0 {
		return
	}
	own := func(c *[MostShots]float64) column { return columnOf(c[at:], n, nil) }
	stage := func(kernel columnKernel, columns ...column) {
		copy(f.columns[:], columns)
		kernel((*byte)(unsafe.Pointer(&f.columns)), n, &f.Dt)
	}
	velocity, scale := columnOf(s.Velocity[row:], n, nil), columnOf(rows(s.GravityScale, row, row+n), n, &ones[0])
	speed, middle, braking, curve, gap := own(&f.speed), own(&f.middle), own(&f.braking), own(&f.curve), own(&f.Gap)
	curves := column{base: unsafe.Pointer(f.Curves)}

	stage(stages.survey, velocity, columnOf(s.Projectile[row:], n, nil), columnOf(s.Origin[row:], n, nil), scale,
		speed, middle, braking, curve, own(&f.Left), gap)
	copy(f.Before[at:], s.Velocity[row:row+n])
	first, kept, share := speed, speed, middle // each takes the place of one that is done with
	stage(stages.firstLoss, curves, braking, curve, speed, middle, first, kept, share)
	stage(stages.secondLoss, curves, braking, curve, speed, middle, first, kept, share)
	stage(stages.advance, columnOf(s.Position[row:], n, nil), velocity, columnOf(s.Trail[row:], n, nil), scale, curve, kept, share, gap)
}

// firstByte and entryAt are for the plain Go.

func firstByte(field float64) float64 { return float64(*(*uint8)(unsafe.Pointer(&field))) }

func entryAt(table unsafe.Pointer, index float64) *[2]float64 {
	return (*[2]float64)(unsafe.Add(table, 8*int(index)))
}
