package vehicle

// Tyres. At a standstill the tread is a spring and damper to its anchor; see [rig.prepareTyre].
const (
	// creep is the speed, in m/s, at which that damper alone would carry a force equal to the load.
	creep = 0.04
	// settle is the time, in seconds, in which the spring closes a strain. A force equal to the
	// load bends the tread by creep × settle, about a millimetre, and it is critically damped.
	settle = 0.02
	// defaultGrip is that of a road tyre, which lets go at a slip angle of about 4°.
	defaultGrip = 15
	// defaultWheelShare of the chassis's mass makes a 20 kg wheel for a 1,200 kg car.
	defaultWheelShare = 1.0 / 60
	// ordinaryFriction is that of ground with no Material.
	ordinaryFriction = 0.6
)

// Suspension.
const (
	// steepest is the least cosine between a strut and a surface that the wheel can stand on.
	steepest = 0.1
	// mostPush is the speed, in m/s, at which a wheel that is past its bump stop eases the chassis up.
	mostPush = 1.0
)

// Solving.
const (
	// closeEnough is the change of speed, in m/s, below which another sweep of the wheels is not worth making.
	closeEnough = 1e-5
	mostSweeps  = 64
)

// Sleep.
const (
	// parkedSpeed is the speed of a tread, in m/s, below which the wheel counts as still.
	parkedSpeed = 0.05
	// footingSlack is how far, in metres, the ground may move under a sleeping wheel before it wakes.
	footingSlack = 0.0005
)
