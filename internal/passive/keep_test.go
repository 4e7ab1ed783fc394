package passive_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/passive"
)

var (
	steadyKinds   = []string{"pendulum", "rotor", "turning", "tumbling"}
	steadyLayouts = []func(*scene) conserved{pendulum, rotor, turning, tumbling}
)

func steadyScene(seed uint64) (*scene, conserved) {
	s := newScene(inTurn(steadyKinds, seed), seed, fastestSteady)
	return s, inTurn(steadyLayouts, seed)(s)
}

func TestSteadyScenesKeepEnergyAndAngularMomentum(t *testing.T) {
	eachSeed(t, steadyKinds, 4, func(seed uint64) verdict {
		s, kept := steadyScene(seed)
		var start geom.Vec3
		var drift passive.Peak
		greatest := 0.0 // a pendulum may start with none, so the drift is a share of this
		r, err := simulate(t, s, 100, func(r *passive.Record, time float64) {
			now := r.AngularMomentum(geom.Vec3{})
			if time == 0 {
				start = now
			}
			greatest = max(greatest, now.Len())
			drift.Note(kept(now.Sub(start)).Len(), time)
		})
		drift.Value /= greatest
		return verdict{
			scene: s,
			figures: fmt.Sprintf("rise %s, loss %s, angular momentum off by %s, gap %.3g%%%s",
				percent(r.Rise()), percent(r.Loss()), percent(drift), 100*r.WidestGap().Value/s.size, trouble(err)),
			passed: err == nil && max(r.Rise().Value, r.Loss().Value, drift.Value) <= passive.Tolerance,
		}
	})
}

// These are welded from bodies of very unlike mass, so their joints cannot be as stiff as their spin asks for.
func TestHeavyAndLightPartsKeepTheirSpin(t *testing.T) {
	const seconds = 5
	for _, seed := range []uint64{70038, 70047} {
		s, _ := steadyScene(seed)
		r, err := simulate(t, s, seconds, nil)
		require.NoError(t, err)
		assert.Less(t, r.Loss().Value, passive.Tolerance*seconds/100, "%v", s)
	}
}
