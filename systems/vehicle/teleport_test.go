package vehicle_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/systems/vehicle"
	"github.com/fulcrum/fulcrum/world"
)

func TestATeleportedCarKeepsItsTurretAndDrivesOn(t *testing.T) {
	for _, controls := range []vehicle.Controls{{Throttle: 1, Steer: 0.3}, {Brake: 1}} {
		tank := func() (w *world.World, chassis, turret ecs.Entity) {
			w = garage(t, sleepy())
			chassis = park(w, car(controls), slope(w, 0))
			turret = w.Spawn(components.Body{Mass: 100}, sim.Box(0.3, 0.2, 0.6), sim.At(0, 1.2, 0))
			w.Spawn(physics.JointAt(w, turret, chassis, geom.Vec3{Y: 1}), components.Hinge{Axis: geom.Vec3{Y: 1}}, components.JointFriction(50))
			sim.Run(t, w, 2)
			return w, chassis, turret
		}
		w, chassis, turret := tank()
		twin, _, _ := tank()
		moved := geom.Pose{Position: geom.Vec3{X: 200}, Rotation: geom.AxisAngle(geom.Vec3{Y: 1}, 2)}
		require.NoError(t, physics.Teleport(w, chassis, moved.Mul(poseOf(w, chassis))))
		sim.Run(t, w, 1)
		sim.Run(t, twin, 1)
		for _, e := range []ecs.Entity{chassis, turret} {
			off := moved.Mul(poseOf(twin, e)).Relative(poseOf(w, e))
			require.Less(t, off.Position.Len()+off.Rotation.RotationVector().Len(), 0.001)
		}
	}
}
