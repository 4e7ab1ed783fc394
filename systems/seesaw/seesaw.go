// Package seesaw is the system behind components.Seesaw.
//
// A plank that turned on its own, before or after the contacts were solved, would
// clip into what rests on it. So a seesaw is a body of the solver, with one degree
// of freedom. This system frees that degree: switched off, every plank stands still.
package seesaw

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/bridge"
	"github.com/fulcrum/fulcrum/internal/bridge/progress"
	"github.com/fulcrum/fulcrum/schedule"
)

// Name is the name of the system.
const Name = "seesaw"

// System returns the system. Every world has it. It must run before "rigid", or Step returns an error.
func System(h ecs.Host) schedule.System { return bridge.Of(h).Substep.System(Name, progress.Seesaw) }
