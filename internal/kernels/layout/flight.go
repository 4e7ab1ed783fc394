package layout

// A drag curve has a coefficient at every 1/PerMach of a Mach number, up to TopMach and one beyond.
const (
	PerMach     = 40
	TopMach     = 5
	CurveLength = TopMach*PerMach + 2
	Curves      = 3 // one for each components.DragModel
)

const (
	// MostBraking bounds a shot's braking, the share of its speed that it loses in a hop for each m/s and unit of
	// drag coefficient. It stops any shot dead, and keeps one that is at rest from multiplying zero by infinity.
	MostBraking = 1e100
	// Spent is the share of a substep below which what rounding leaves of a lifetime is none.
	Spent = 1e-9
)

// Flight holds what is common to all shots.
type Flight[F any] struct {
	Dt                        F
	Gravity, Origin           Vec[F] // as in a uniform field.Field
	Air                       Vec[F] // its velocity
	Braking                   F      // of a shot whose Ballistic is 1: (π/8)·density·Dt
	PerSpeed                  F      // points of a curve for each m/s
	Lo, Hi                    Vec[F] // the bounds of all that can be hit
	LooseLo, LooseHi          Vec[F] // and of all that is not static
	GroundBefore, GroundAfter Vec[F] // where the ground's origin was when the hop began, and is now
}

// A hop is one long chain of roots, quotients and table reads, too long for a processor to
// overlap with the next. So it is cut into stages, which is twice as fast. These are their
// rows. Each field is a column, laid out as the component of the same name if there is one.

// Survey is the row of the stage that reads a shot.
type Survey[F any] struct {
	Velocity     Vec[F]
	Projectile   struct{ Mass, Radius, Lifetime, Drag, Ballistic, Owner F }
	Origin       struct{ Emitter, Delay F }
	GravityScale F

	Speed, Middle F // through the air: now, and half way were there no drag
	Braking       F
	Curve         F // where its own begins among them all
	Left          F // of its lifetime, after the hop
	Reach         F // its radius, or more than any distance if it begins or ends in the hop
}

// Loss is the row of the two stages that find the share of a speed that drag would take in the whole hop.
// The first does so for Speed, and slows Middle by half of that. The second does so for Middle.
type Loss[F any] struct {
	Curves         F // the first of all their coefficients
	Braking, Curve F
	Speed, Middle  F
	First          F // the first stage's loss
	Kept, Share    F // of the second: the velocity through the air becomes Share·(Kept·velocity + the gain of falling)
}

// Advance is the row of the stage that moves a shot.
type Advance[F any] struct {
	Position, Velocity Vec[F]
	Trail              struct{ From, To Vec[F] }
	GravityScale       F
	Curve, Kept, Share F
	Gap                F // comes as Survey.Reach. If it is left positive, the shot has kept out of the Flight's bounds.
}

// A Corridor is a capsule in the ground's frame that holds no static.
type Corridor[F any] struct {
	Start, Direction Vec[F]
	Length, Width    F
}

// Confine is the row of the stage that asks whether a shot's hop has kept within its corridor.
type Confine[F any] struct {
	Trail      struct{ From, To Vec[F] }
	Projectile struct{ Mass, Radius, Lifetime, Drag, Ballistic, Owner F }
	Corridor   Corridor[F]
	Gap        F // as Advance leaves it. If the shot has kept within, only the loose bounds count.
	Within     F // 1 or 0
}
