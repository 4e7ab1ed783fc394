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

// These are the rows of the kernels. Each field is a column, laid out as the component of the same name if there is one.

// Shot is a projectile's component.
type Shot[F any] struct{ Mass, Radius, Lifetime, Drag, Ballistic, Owner F }

// Hop is the row of the kernel that moves a shot.
type Hop[F any] struct {
	Position, Velocity Vec[F]
	Trail              struct{ From, To Vec[F] }
	Projectile         Shot[F]
	Origin             struct{ Emitter, Delay F }
	GravityScale       F
	Curves             F // the first of all their coefficients
	Notes              Notes[F]
	Gap                F // if it is positive, the shot has kept out of the Flight's bounds, and neither begins nor ends
}

// Notes are what is kept of a shot's hop.
type Notes[F any] struct {
	Before Vec[F] // its velocity
	Left   F      // of its lifetime, afterwards
}

// A Corridor is a capsule in the ground's frame that holds no static.
type Corridor[F any] struct {
	Start, Direction Vec[F]
	Length, Width    F
}

// Confine is the row of the kernel that asks whether a shot's hop has kept within its corridor.
type Confine[F any] struct {
	Trail      struct{ From, To Vec[F] }
	Projectile Shot[F]
	Corridor   Corridor[F]
	Gap        F // as Hop leaves it. If the shot has kept within, only the loose bounds count.
	Within     F // 1 or 0
}
