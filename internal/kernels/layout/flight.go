package layout

// A drag curve has a coefficient at every 1/PerMach of a Mach number, up to TopMach and one beyond.
const (
	PerMach     = 40
	TopMach     = 5
	CurveLength = TopMach*PerMach + 2
	Curves      = 3 // one for each components.DragModel
)

const (
	// MostBraking bounds a projectile's braking, the share of its speed that it loses in a step for each m/s and unit of
	// drag coefficient. It stops any projectile dead, and keeps one that is at rest from multiplying zero by infinity.
	MostBraking = 1e100
	// Spent is the share of a substep below which the rest of a lifetime is taken to be rounding error.
	Spent = 1e-9
)

// Flight holds what is common to all projectiles in a step.
type Flight[F any] struct {
	Dt                        F
	Gravity, Origin           Vec[F] // as in a uniform field.Field
	Air                       Vec[F] // its velocity
	Braking                   F      // of a shot whose Ballistic is 1: (π/8)·density·Dt
	PerSpeed                  F      // entries of a drag curve for each m/s
	Lo, Hi                    Vec[F] // the AABB of all that can be hit
	LooseLo, LooseHi          Vec[F] // the AABB of all of that which is not static
	GroundBefore, GroundAfter Vec[F] // where the ground's origin was when the step began, and is now
}

// These are the rows of the kernels. Each field is a column, laid out as the component of the same name if there is one.

// Shot is a projectile's component.
type Shot[F any] struct{ Mass, Radius, Lifetime, Drag, Ballistic, Owner F }

// Hop is the row of the kernel that integrates a projectile over one step.
type Hop[F any] struct {
	Position, Velocity Vec[F]
	Trail              struct{ From, To Vec[F] }
	Projectile         Shot[F]
	Origin             struct{ Emitter, Delay F }
	GravityScale       F
	Curves             F // the start of the table of drag curves
	Notes              Notes[F]
	Gap                F // positive if it stayed clear of the Flight's AABB, and was neither fired nor expires in this step
}

// Notes are what the caller needs to know of a projectile's step.
type Notes[F any] struct {
	Before Vec[F] // the velocity at the start
	Left   F      // the lifetime that remains at the end
}

// A Corridor is a capsule around a projectile's path, in the ground's frame, that holds no static collider.
type Corridor[F any] struct {
	Start, Direction Vec[F]
	Length, Width    F
}

// Confine is the row of the kernel that tests whether a projectile's step stayed in its corridor.
type Confine[F any] struct {
	Trail      struct{ From, To Vec[F] }
	Projectile Shot[F]
	Corridor   Corridor[F]
	Gap        F // from Hop. If it stayed in the corridor, only the AABB of what is not static counts.
	Within     F // 1 or 0
}
