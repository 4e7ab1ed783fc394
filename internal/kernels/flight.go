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
	Delay   float64 // how much of its first substep had passed when it was fired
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

// Corridor is a capsule around a projectile's path that holds no static collider.
type Corridor = layout.Corridor[float64]

// Curves holds the drag coefficients of each components.DragModel.
type Curves = [layout.Curves][layout.CurveLength]float64

const (
	// CanFly is false on 32-bit processors that pack a Projectile more tightly than the kernels read it.
	CanFly = unsafe.Offsetof(components.Projectile{}.Ballistic) == unsafe.Offsetof(layout.Shot[float64]{}.Ballistic)
	// MostShots is how many projectiles a Flier takes at once. They and its own columns then stay in the L1 cache.
	MostShots = 128
)

// A Flier integrates projectiles. Set its Flight and Curves first.
type Flier struct {
	layout.Flight[float64]
	Curves *Curves

	// The outputs of Fly and Confine for each projectile: see [layout.Hop] and [layout.Confine].
	Notes       [MostShots]layout.Notes[float64]
	Gap, Within [MostShots]float64

	columns [9]column
}

type (
	columnKernel      func(table *byte, rows int, params *float64)
	projectileKernels struct{ step, corridor columnKernel }
)

// Fly integrates n projectiles, from a row on, over one step as if nothing were in their way. It
// writes their Position, Velocity and Trail.
func (f *Flier) Fly(s *Shots, row, n int) {
	f.columns = [...]column{
		columnOf(s.Position[row:], n, nil), columnOf(s.Velocity[row:], n, nil), columnOf(s.Trail[row:], n, nil),
		columnOf(s.Projectile[row:], n, nil), columnOf(s.Origin[row:], n, nil), columnOf(rows(s.GravityScale, row, row+n), n, &ones[0]),
		{base: unsafe.Pointer(f.Curves)}, columnOf(f.Notes[:], n, nil), columnOf(f.Gap[:], n, nil),
	}
	f.run(simdProjectiles().step, projectileStepGo, f.columns[:], n)
}

// Confine tests whether n projectiles that have just been flown stayed in their corridors. They start
// at a row of s, and at index at of f's outputs.
func (f *Flier) Confine(s *Shots, row, at, n int) {
	c := &f.columns
	c[0], c[1], c[2] = columnOf(s.Trail[row:], n, nil), columnOf(s.Projectile[row:], n, nil), columnOf(s.Corridor[row:], n, nil)
	c[3], c[4] = columnOf(f.Gap[at:], n, nil), columnOf(f.Within[at:], n, nil)
	f.run(simdProjectiles().corridor, projectileCorridorGo, c[:5], n)
}

// run gives as many rows as fill whole vectors to the SIMD kernel, which may be nil, and the rest to the scalar one.
func (f *Flier) run(simd, scalar columnKernel, columns []column, n int) {
	table, done := (*byte)(unsafe.Pointer(&columns[0])), 0
	if simd != nil && n >= 4 {
		done = n &^ 3
		simd(table, done, &f.Dt)
	}
	if done < n {
		for i := range columns {
			columns[i] = columns[i].from(done)
		}
		scalar(table, n-done, &f.Dt)
	}
}

// The generated Go calls firstByte and entryAt.

func firstByte(field float64) float64 { return float64(*(*uint8)(unsafe.Pointer(&field))) }

func entryAt(table unsafe.Pointer, index float64) *[2]float64 {
	return (*[2]float64)(unsafe.Add(table, 8*int(index)))
}
