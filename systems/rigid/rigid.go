// Package rigid is the system that moves colliders, and bodies that turn or are
// joined. It finds and solves their contacts and joints, puts them to sleep, and
// sends components.Contact and components.JointBroken events.
package rigid

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/bridge"
	"github.com/fulcrum/fulcrum/schedule"
)

// Name is the name of the system.
const Name = "rigid"

// System returns the system. Every world has it.
func System(h ecs.Host) schedule.System {
	return schedule.System{Name: Name, Physics: bridge.Of(h).StepBodies}
}
