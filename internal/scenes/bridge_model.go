package scenes

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/physics"
)

// A bridgeDesign is the sizes of a rope bridge, in metres.
type bridgeDesign struct {
	planks       int     // an odd number, so that one is in the middle
	pitch, width float64 // the distance from seam to seam; half the deck's width
	plankMass    float64 // kg
	slope        float64 // of the ropes at the banks, when it carries nothing
	bank         float64 // half the length of each bank
	height       float64 // of the banks
}

// plankHalfThickness is how far a plank's top is above its joints, in metres.
const plankHalfThickness = 0.03

// A bridge is a deck of planks along Z between two static banks, with two ball joints to each seam.
type bridge struct{ planks []ecs.Entity }

func (b bridge) middle() ecs.Entity { return b.planks[len(b.planks)/2] }

// weight returns that of the deck, in newtons.
func (d bridgeDesign) weight() float64 { return float64(float64(d.planks) * d.plankMass * gravity) }

// tension returns the level part of the ropes' pull when the bridge carries nothing, in newtons.
func (d bridgeDesign) tension() float64 { return d.weight() / 2 / d.slope }

// hang returns the seams of the deck at rest, from the first at the origin toward +Z, when the level part
// of the ropes' pull is tension. A load in newtons is shared by the two planks that are offset from the middle one.
//
// This is the funicular polygon: each plank's slope is the shear force at its centre over the tension.
func (d bridgeDesign) hang(tension, load float64, offset int) []geom.Vec3 {
	seams := make([]geom.Vec3, d.planks+1)
	shear := float64((d.weight() + load) / 2)
	for i := range d.planks {
		carried := float64(d.plankMass * gravity)
		if i == d.planks/2-offset || i == d.planks/2+offset {
			carried += float64(load / 2)
		}
		seams[i+1] = seams[i].AddScaled(geom.Vec3{Y: float64(carried/2) - shear, Z: tension}.Unit(), d.pitch)
		shear -= carried
	}
	return seams
}

// span returns the distance between the banks.
func (d bridgeDesign) span() float64 { return d.hang(d.tension(), 0, 0)[d.planks].Z }

// spawnBridge hangs a bridge, at rest, over a point of the floor.
func (in *Instance) spawnBridge(d bridgeDesign, under geom.Vec3) bridge {
	seams, half := d.hang(d.tension(), 0, 0), float64(d.span()/2)
	first := under.Add(geom.Vec3{Y: d.height - plankHalfThickness, Z: -half})
	bank := func(z float64) ecs.Entity {
		return in.Spawn(box(d.width+1, d.height/2, d.bank), components.Position(under.Add(geom.Vec3{Y: float64(d.height / 2), Z: z})))
	}
	sew := func(a, b ecs.Entity, seam geom.Vec3) {
		for _, x := range [...]float64{-d.width, d.width} {
			in.Spawn(physics.JointAt(in, a, b, first.Add(seam).Add(geom.Vec3{X: x})))
		}
	}

	var b bridge
	previous := bank(-half - d.bank)
	for i := range d.planks {
		plank := in.Spawn(components.Body{Mass: d.plankMass}, box(d.width, plankHalfThickness, 0.48*d.pitch),
			components.Position(first.Add(seams[i].Lerp(seams[i+1], 0.5))),
			components.Rotation(geom.RotationBetween(geom.Vec3{Z: 1}, seams[i+1].Sub(seams[i]).Unit())))
		sew(plank, previous, seams[i])
		b.planks, previous = append(b.planks, plank), plank
	}
	sew(previous, bank(half+d.bank), seams[d.planks])
	return b
}
