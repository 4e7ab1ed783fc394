package passive_test

import (
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

// Each layout here keeps its parts' centres at least one size apart, so that none overlaps another.

// An edge is a joint that a layout wants. It is made once the masses are known.
type edge struct {
	a, b     int
	at, axis geom.Vec3
}

// An assembly is a scene of jointed parts, while it is being laid out.
type assembly struct {
	*scene
	form   func() shape.Shape
	points float64 // the share of the parts that are point masses
	edges  []edge
	// A bare assembly has only plain ball joints or hinges, no floor and no knock, so no loss can hide a gain.
	bare bool
}

func newAssembly(s *scene) *assembly {
	s.style = s.jointStyle()
	a := &assembly{scene: s, points: oneOf(s.dice, 0, 0, 0, 0, 0.3, 1)}
	if a.bare = s.chance(0.35); a.bare {
		s.style, a.points = jointStyle{kinds: []jointKind{oneOf(s.dice, ball, ball, hinge)}}, 0
		s.ratio = oneOf(s.dice, 1, min(s.ratio, s.decades(1, 30)), s.ratio)
	}
	same := oneOf(s.dice, s.rod, s.rod, s.lump)(s.size)
	a.form = func() shape.Shape { return same }
	if s.chance(0.25) {
		a.form = func() shape.Shape { return oneOf(s.dice, s.rod, s.plate, s.lump)(s.size) }
	}
	return a
}

// link adds a part whose own Y lies along a direction.
func (a *assembly) link(at, along geom.Vec3) int {
	if a.chance(a.points) {
		return a.add(nil, at, geom.Quat{})
	}
	return a.add(a.form(), at, geom.RotationBetween(unitY, along.Unit()))
}

// connect asks for a joint half way between two parts. A hinge there turns about a level axis across the two.
func (a *assembly) connect(i, j int) {
	from, to := a.parts[i].Position, a.parts[j].Position
	a.edges = append(a.edges, edge{i, j, from.Lerp(to, 0.5), across(to.Sub(from))})
}

// pin asks for a joint to the ground, half a size from a part.
func (a *assembly) pin(i int, toward geom.Vec3) {
	a.edges = append(a.edges, edge{i, ground, a.parts[i].Position.AddScaled(toward.Unit(), a.size/2), across(toward)})
}

func across(v geom.Vec3) geom.Vec3 {
	if level := v.Cross(unitY); level.Len() > 1e-6*v.Len() {
		return level.Unit()
	}
	return unitZ
}

// finish gives the assembly its masses, joints, motion and surroundings.
func (a *assembly) finish(heavy int) {
	a.weigh(heavy)
	var pins []geom.Vec3
	for _, e := range a.edges {
		a.join(e.a, e.b, e.at, e.axis)
		if e.b == ground {
			pins = append(pins, e.at)
		}
	}
	a.note("%d pins", len(pins))
	a.gravity = len(pins) > 0 && a.chance(0.9)
	floored := !a.bare && a.chance(0.45)
	a.stir(pins, a.gravity || floored)
	if floored {
		a.layFloor()
	}
}

// stir sets the assembly moving, or leaves that to gravity. If its joints forbid the motion, the first substep is an impact.
func (a *assembly) stir(pins []geom.Vec3, falls bool) {
	axis := oneOf(a.dice, unitY, unitZ, a.direction())
	switch {
	case falls && (a.chance(0.45) || a.bare && len(pins) > 1):
		a.spin = 0
	case len(pins) > 1 || !a.bare && a.chance(0.3):
		a.note("one part knocked")
		p := &a.parts[a.IntN(len(a.parts))]
		p.spin, p.velocity = axis.Scale(a.spin), a.direction().Scale(a.spin*a.size/2)
	case len(pins) == 1:
		a.whirl(axis, pins[0])
	default:
		a.whirl(oneOf(a.dice, unitY, a.direction()), a.centerOfMass())
	}
}

// chain is a straight line of links: level, hanging, or at any slope.
func chain(s *scene) {
	a := newAssembly(s)
	along := geom.AxisAngle(unitZ, oneOf(s.dice, 0, 0, -math.Pi/2, s.Between(-1.5, 1.5))).Rotate(unitX)
	for i := range s.count {
		a.link(along.Scale(s.size*(float64(i)+0.5)), along)
		if i > 0 {
			a.connect(i, i-1)
		}
	}
	if s.chance(0.75) {
		a.pin(0, along.Neg())
	}
	a.finish(s.count - 1)
}

// bridge is a row of planks pinned at both ends, straight or along an arc. Most carry a load.
func bridge(s *scene) {
	a := newAssembly(s)
	if s.chance(0.3) { // a footbridge: like planks on ball joints, under one load
		a.bare, s.style, s.ratio = true, jointStyle{kinds: []jointKind{ball}}, 1
	}
	bend := oneOf(s.dice, 0, s.decades(0.05, 1.5)) // from one end to the other, in radians
	width := s.size * s.Between(0.4, 2)
	seams := oneOf(s.dice, []float64{0}, []float64{-0.9 * width, 0.9 * width})
	s.note("bend %.2f, %d to a seam", bend, len(seams))

	plank := shape.Box{Half: geom.Vec3{X: 0.47 * s.size, Y: s.size * s.decades(0.01, 0.05), Z: width}}
	var end geom.Vec3
	seam := func(i, j int) {
		for _, z := range seams {
			a.edges = append(a.edges, edge{i, j, end.AddScaled(unitZ, z), unitZ})
		}
	}
	for i := range s.count {
		slope := geom.AxisAngle(unitZ, bend*((float64(i)+0.5)/float64(s.count)-0.5))
		step := slope.Rotate(unitX).Scale(s.size)
		s.add(plank, end.AddScaled(step, 0.5), slope)
		seam(i, max(i-1, ground))
		end = end.Add(step)
	}
	seam(s.count-1, ground)

	heavy := s.count / 2
	if s.chance(0.7) {
		s.note("loaded")
		under := s.parts[heavy].Pose
		half := s.size * s.Between(0.3, 0.7)
		// The load may span a seam, so it has to clear the next plank, which slopes up from this one.
		shift, rise := s.size*oneOf(s.dice, 0, -0.5, s.Between(-0.5, 0.5)), s.size*geom.Tan(bend/float64(s.count))
		load := oneOf[shape.Shape](s.dice, shape.Box{Half: geom.Vec3{X: half, Y: half, Z: half}}, shape.Sphere{Radius: half})
		clearance := s.size * oneOf(s.dice, 1e-4, 1e-4, s.decades(0.01, 2))
		if s.ratio == 1 {
			s.ratio, s.pattern = s.decades(5, 200), oneHeavy
		}
		heavy = s.add(load, under.Apply(geom.Vec3{X: shift, Y: plank.Half.Y + rise + half + clearance}), under.Rotation)
	}
	a.finish(heavy)
}

// net is a level grid of knots, each joined to its neighbours. It hangs by its corners or one side, or is free.
func net(s *scene) {
	a := newAssembly(s)
	columns := max(2, int(math.Sqrt(float64(s.count))))
	rows := max(2, s.count/columns)
	for i := range rows * columns {
		a.link(geom.Vec3{X: float64(i % columns), Z: float64(i / columns)}.Scale(s.size), unitX)
		if i%columns > 0 {
			a.connect(i, i-1)
		}
		if i >= columns {
			a.connect(i, i-columns)
		}
	}
	switch s.IntN(4) {
	case 0, 1:
		for _, first := range []int{0, (rows - 1) * columns} {
			a.pin(first, unitX.Neg())
			a.pin(first+columns-1, unitX)
		}
	case 2:
		for i := range columns {
			a.pin(i, unitZ.Neg())
		}
	}
	a.finish(rows/2*columns + columns/2)
}

// tree is a hub with spokes, or a growth that branches at random.
func tree(s *scene) {
	a := newAssembly(s)
	a.link(geom.Vec3{}, unitY)
	if s.chance(0.4) {
		a.spokes()
	} else {
		a.branches()
	}
	if s.chance(0.65) {
		a.pin(0, unitY)
	}
	a.finish(oneOf(s.dice, 0, len(s.parts)-1))
}

// ringRadius returns the radius of a circle that has room for so many parts.
func (s *scene) ringRadius(count int) float64 {
	return s.size * max(1, 0.5/geom.Sin(math.Pi/float64(max(2, count))))
}

// spokes rings part 0 with spokes of one to three links.
func (a *assembly) spokes() {
	links := min(oneOf(a.dice, 1, 1, 2, 3), a.count-1)
	count := (a.count - 1) / links
	a.note("%d spokes", count)
	for i := range count {
		out, parent := around(2*math.Pi*float64(i)/float64(count)), 0
		for k := range links {
			at := out.Scale(a.ringRadius(count) + a.size*float64(k))
			child := a.link(at, out)
			a.edges = append(a.edges, edge{child, parent, at.AddScaled(out, -a.size/2), across(out)})
			parent = child
		}
	}
}

func (a *assembly) branches() {
	for len(a.parts) < a.count {
		parent, along := oneOf(a.dice, len(a.parts)-1, a.IntN(len(a.parts))), a.direction()
		at := a.parts[parent].Position.AddScaled(along, a.size)
		if !slices.ContainsFunc(a.parts, func(p part) bool { return p.Position.Sub(at).Len() < 0.999*a.size }) {
			a.connect(a.link(at, along), parent)
		}
	}
}

// loop is a closed ring of links, level or upright.
func loop(s *scene) {
	a := newAssembly(s)
	count, tilt := max(3, s.count), geom.AxisAngle(unitX, oneOf(s.dice, 0, math.Pi/2, s.Between(0, 1.5)))
	for i := range count {
		angle := 2 * math.Pi * float64(i) / float64(count)
		a.link(tilt.Rotate(around(angle)).Scale(s.ringRadius(count)), tilt.Rotate(around(angle+math.Pi/2)))
	}
	for i := range count {
		a.connect(i, (i+1)%count)
	}
	if s.chance(0.5) { // hinges in the ring's plane, as in a linkage
		for i := range a.edges {
			a.edges[i].axis = tilt.Rotate(unitY)
		}
	}
	for i := range s.IntN(3) {
		a.pin(i*count/2, s.parts[i*count/2].Position)
	}
	a.finish(count / 2)
}
