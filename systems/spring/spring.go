// Package spring is the system behind components.Spring and components.SpringLink.
//
// A spring is not a force added beforehand, which would blow up once it was stiff.
// It is a term that the integrator solves together with everything else on the
// body. This system hands those terms over, so switching it off slackens every spring.
package spring

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/bridge"
	"github.com/fulcrum/fulcrum/internal/bridge/progress"
	"github.com/fulcrum/fulcrum/schedule"
)

// Name is the name of the system.
const Name = "spring"

// System returns the system. Every world has it. It must run before "motion" and "rigid", or Step returns an error.
func System(h ecs.Host) schedule.System { return bridge.Of(h).Substep.System(Name, progress.Spring) }
