package replicate

import (
	"time"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/world"
)

// epochs is the resource that numbers a world's epochs: the stretches in which its time has only gone
// forward. All its senders share it, and no snapshot rewinds it. An epoch's number is the wall clock's
// time at its start, so that a server's next run has higher ones.
type epochs struct {
	_ struct{} `state:"scratch"`

	latest moment // that has been sent
}

func epochsOf(w *world.World) *epochs {
	if e := ecs.Resource[epochs](w); e != nil {
		return e
	}
	return ecs.SetResource(w, epochs{})
}

// stamp returns the moment of a packet that is sent at a time of the world's.
func (e *epochs) stamp(worldTime float64) moment {
	if e.latest.epoch == 0 || worldTime < e.latest.time {
		e.latest.epoch = max(e.latest.epoch+1, uint64(time.Now().UnixNano()))
	}
	e.latest.time = worldTime
	return e.latest
}

// patience is how long an epoch must have been silent before a receiver follows a lower one, such as that of a server
// whose wall clock is behind or which started earlier. Until then packets of a lower epoch are taken to be late.
const patience = 2 * time.Second
