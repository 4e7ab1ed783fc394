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
	CanFly = unsafe.Offsetof(components.Projectile{}.Ballistic) == unsafe.Offsetof(layout.Shot[float64]{}.Ballistic)
	// MostShots is how many a Flier takes at once. They and its own columns then stay in the nearest cache.
	MostShots = 128
)

// A Flier moves shots. Set its Flight and Curves first.
type Flier struct {
	layout.Flight[float64]
	Curves *Curves

	// What Fly and Confine have to say of each shot: see [layout.Hop] and [layout.Confine].
	Notes       [MostShots]layout.Notes[float64]
	Gap, Within [MostShots]float64

	columns [9]column
}

type (
	columnKernel  func(table *byte, rows int, params *float64)
	flightKernels struct{ hop, confine columnKernel }
)

// Fly takes n shots, from a row on, through one hop as if nothing were in their way. It writes their Position, Velocity and Trail.
func (f *Flier) Fly(s *Shots, row, n int) {
	f.columns = [...]column{
		columnOf(s.Position[row:], n, nil), columnOf(s.Velocity[row:], n, nil), columnOf(s.Trail[row:], n, nil),
		columnOf(s.Projectile[row:], n, nil), columnOf(s.Origin[row:], n, nil), columnOf(rows(s.GravityScale, row, row+n), n, &ones[0]),
		{base: unsafe.Pointer(f.Curves)}, columnOf(f.Notes[:], n, nil), columnOf(f.Gap[:], n, nil),
	}
	f.run(vectorFlight().hop, hopGo, f.columns[:], n)
}

// Confine looks at the hops of n shots that have just been flown, from a row of s and a place in f's own columns on.
func (f *Flier) Confine(s *Shots, row, at, n int) {
	c := &f.columns
	c[0], c[1], c[2] = columnOf(s.Trail[row:], n, nil), columnOf(s.Projectile[row:], n, nil), columnOf(s.Corridor[row:], n, nil)
	c[3], c[4] = columnOf(f.Gap[at:], n, nil), columnOf(f.Within[at:], n, nil)
	f.run(vectorFlight().confine, confineGo, c[:5], n)
}

// run takes as many rows as fill whole vectors through one kernel, which may be nil, and the rest through its plain twin.
func (f *Flier) run(vector, plain columnKernel, columns []column, n int) {
	table, done := (*byte)(unsafe.Pointer(&columns[0])), 0
	if vector != nil && n >= 4 {
		done = n &^ 3
		vector(table, done, &f.Dt)
	}
	if done < n {
		for i := range columns {
			columns[i] = columns[i].from(done)
		}
		plain(table, n-done, &f.Dt)
	}
}

// firstByte and entryAt are for the plain Go.

func firstByte(field float64) float64 { return float64(*(*uint8)(unsafe.Pointer(&field))) }

func entryAt(table unsafe.Pointer, index float64) *[2]float64 {
	return (*[2]float64)(unsafe.Add(table, 8*int(index)))
}
