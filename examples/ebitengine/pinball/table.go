package pinball

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/world"
)

// The table stands upright in the XY plane. It is many times life size, so that
// under plain gravity the ball seems to roll down a gentle slope. Lengths are metres.
const (
	LaneX = 4.4  // the middle of the plunger's lane
	LaneY = 1.9  // where the ball rests in it
	side  = 4.0  // the playfield runs from −side to side, and the lane lies beyond
	outer = 4.8  // the lane's far wall
	archY = 11.5 // the height at which the arch begins

	ballRadius = 0.25
	wallRadius = 0.07
	ballLayer  = 2
)

func at(x, y float64) geom.Vec3 { return geom.Vec3{X: x, Y: y} }

func buildTable(w *world.World) {
	const facets, radius, centre = 40, (outer + side) / 2, (outer - side) / 2
	outline := []geom.Vec3{at(side, 11), at(side, LaneY-ballRadius-wallRadius), at(outer, LaneY-ballRadius-wallRadius)}
	for i := range facets + 1 {
		sin, cos := geom.Sincos(math.Pi * float64(i) / facets)
		outline = append(outline, at(centre, archY).AddScaled(at(cos, sin), radius))
	}
	wall(w, append(outline, at(-side, 3.35))...)

	for _, s := range []float64{-1, 1} {
		mirrored := func(x, y float64) geom.Vec3 { return at(float64(s*x), y) }
		wall(w, mirrored(3.25, 8.2), mirrored(side, 7.4))
		bar(w, mirrored(3.93, 8.6), mirrored(3.25, 8.2), 0.13, BumperPart, Bumper{Kick: 13, Points: 10})
		wall(w, mirrored(side, 3.35), mirrored(1.9, 2.03))
		wall(w, mirrored(3.05, 5.5), mirrored(3.05, 3.95), mirrored(2.15, 3.4))
		bar(w, mirrored(3, 5.5), mirrored(2.15, 3.45), 0.13, BumperPart, Bumper{Kick: 8, Points: 10})
		flipper(w, s, mirrored(1.85, 1.9), mirrored(0.55, 1.18))
	}
	for _, p := range []geom.Vec3{at(-1.5, 11.8), at(1.7, 11.8), at(0.1, 9.9)} {
		w.Spawn(BumperPart, Bumper{Kick: 10, Points: 100}, components.Position(p),
			components.Collider{Shape: shape.Sphere{Radius: 0.62}})
	}
	for _, p := range []geom.Vec3{at(-2.7, 10), at(-1.6, 13.8), at(0.2, 14.4), at(2, 13.8), at(2.8, 10)} {
		w.Spawn(LampPart, Lamp{}, components.Position(p),
			components.Collider{Shape: shape.Sphere{Radius: 0.2}, Sensor: true})
	}
	bar(w, at(-1.1, 7), at(1.1, 7), 0.11, SeesawPart,
		components.Seesaw{Axis: geom.Vec3{Z: 1}, Spring: 14, Friction: 1.5, Sensitivity: 3, Min: -1.1, Max: 1.1})
	w.Spawn(Drain{}, components.Position{Y: -1.5},
		components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 20, Y: 1, Z: 1}}, Sensor: true})
}

// bar spawns a capsule from a to b, with more components.
func bar(w *world.World, a, b geom.Vec3, radius float64, more ...any) ecs.Entity {
	along := b.Sub(a)
	return w.Spawn(append(more,
		components.Collider{Shape: shape.Capsule{Radius: radius, HalfHeight: along.Len() / 2}},
		components.Position(a.Lerp(b, 0.5)),
		// A capsule lies along Y. Turning it about Z keeps its own Z, which hinges use, the table's.
		components.Rotation(geom.AxisAngle(geom.Vec3{Z: 1}, geom.Atan2(-along.X, along.Y))),
	)...)
}

func wall(w *world.World, points ...geom.Vec3) {
	for i, p := range points[1:] {
		bar(w, points[i], p, wallRadius, WallPart)
	}
}

// flipper spawns a bat at rest, hinged to the ground. Up is the positive way for both sides.
func flipper(w *world.World, side float64, pivot, tip geom.Vec3) {
	bat := bar(w, pivot, tip, 0.17, FlipperPart, components.Body{Mass: 6},
		components.Layers{Member: 1, Mask: ballLayer}) // it overlaps the wall at its pivot
	w.Spawn(Flipper{Side: side},
		components.Joint{A: bat, AnchorA: geom.Vec3{Y: -tip.Sub(pivot).Len() / 2}, AnchorB: pivot},
		components.Hinge{Axis: geom.Vec3{Z: -side}},
		components.Limit{Min: 0, Max: 1},
		components.Motor{Speed: -flipSpeed, MaxForce: flipTorque},
	)
}

func spawnBall(w *world.World) ecs.Entity {
	return w.Spawn(BallPart, components.Body{Mass: 1}, components.Position{X: LaneX, Y: LaneY},
		components.Collider{Shape: shape.Sphere{Radius: ballRadius}},
		components.Material{Restitution: 0.3},
		components.Layers{Member: ballLayer, Mask: components.AllLayers},
		components.Locks{Linear: components.Axes{Z: true}, Angular: components.Axes{X: true, Y: true}},
	)
}
