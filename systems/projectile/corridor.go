package projectile

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim"
)

// Searching a level for every hop would be most of a shot's cost. So one search finds a corridor, a capsule
// around the way ahead that holds no static, and a hop that stays within it has only loose bodies to meet.
//
// A corridor is a fact about the level, not about a shot. It changes no result, is no part of the
// state, and stays true when its row comes to hold another shot, which merely falls outside it.

const (
	// farSight and nearSight are how many seconds ahead a corridor is laid. Gravity bends a path by 20 cm
	// in the first, and 1 cm in the second, which is for a shot that skims something.
	farSight, nearSight = 0.4, 0.1
	// strayShare of a corridor's length is added to its width, for wind and rounding.
	strayShare = 0.001
	// sureShare of the width that has been searched is used. The rest covers what sweeps count as touching.
	sureShare = 0.99
	// patience is how many substeps a level must have stayed as it is, and a shot goes without after finding no corridor.
	patience = 8
)

// lay searches the chord of some seconds of a shot's way for a corridor, and returns the seconds that are clear.
func lay(c *kernels.Corridor, scene *sim.Scene, from, velocity, gravity geom.Vec3, radius, seconds float64) float64 {
	chord := velocity.AddScaled(gravity, 0.5*seconds).Scale(seconds)
	length := chord.Len()
	width := float64(radius/sureShare) + float64(gravity.Len()*seconds*seconds/7) + float64(strayShare*length)
	share := scene.Trees.Clearway(from, chord, width)
	c.Start, c.Direction, c.Length, c.Width = kernels.Vec(from), kernels.Vec(chord.Scale(1/length)), share*length, sureShare*width
	return share * seconds
}

// renew gives the row of the shot in flight a corridor for the hops to come, if it can. One with no width has a length that counts up to the next try.
func (f *flight) renew(r *rows, i int) {
	c, radius := &r.Corridor[i], f.shot.Radius
	if c.Length < 0 {
		c.Length++
		return
	}
	from, velocity := r.Trail[i].To.Sub(f.scene.Bodies.Ground.Origin), r.Velocity[i].Vec().Sub(f.scene.Bodies.Ground.Velocity)
	gravity := f.scene.Field.Uniform(f.scale)
	if !(lay(c, f.scene, from, velocity, gravity, radius, farSight) > nearSight/2) && !(lay(c, f.scene, from, velocity, gravity, radius, nearSight) > 2*f.dt) {
		*c = kernels.Corridor{Length: -patience}
	}
}

// survey is the corridors of one table's rows, and the level that they are in.
type survey struct {
	corridors []kernels.Corridor
	level     level
	steady    int // substeps for which that has stayed as it is, up to patience
}

// level tells one state of a scene's statics from any other.
type level struct {
	scene         *sim.Scene
	put, restores uint64
}

// corridorsOf returns one for each row of a table, or nil if they would not pay.
func (s *system) corridorsOf(table *ecs.Table) []kernels.Corridor {
	if table.Len() == 0 {
		return nil
	}
	scene, known := s.engine.Bubbles.OfTable(table).Scene, s.surveys[table]
	if now := (level{scene, scene.Trees.StaticsPut, s.engine.Restores()}); known.level != now {
		known = survey{corridors: known.corridors[:0], level: now}
	}
	if known.steady < patience {
		known.steady++
	}
	if scene.Trees.Statics.Len() > 0 {
		known.corridors = room.Reach(known.corridors, table.Len()-1)
	}
	s.surveys[table] = known
	if known.steady < patience || scene.Trees.Statics.Len() == 0 {
		return nil
	}
	return known.corridors
}
