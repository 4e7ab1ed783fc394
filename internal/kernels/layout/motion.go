package layout

// Particle is one row of the columns that the motion kernels read. Each field
// is a column, laid out as the component of the same name.
type Particle[F any] struct {
	Position, Velocity, Force Vec[F]
	Body                      struct{ Mass, Flags F }
	GravityScale              F
	Trail                     struct{ From, To Vec[F] }
	FrictionForce             Vec[F]
	Spring                    struct {
		Anchor                         Vec[F]
		Stiffness, Damping, RestLength F
	}
	Friction struct{ Dry, Viscous, Quadratic F }
}

// Substep holds what is common to all particles.
type Substep[F any] struct {
	Dt      F
	Gravity Vec[F]
	Ground  Vec[F] // the velocity of the ground, which anchors and friction keep to
	// Pushed is not zero if something besides the columns acts on the particle, so that it must be
	// integrated as if it had a Force.
	Pushed F
	// Slowest is the speed over the ground, on each axis, below which a particle with a spring or friction is stopped.
	Slowest F
}
