package engine

import (
	"errors"
	"math"
	"reflect"
	"slices"

	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/state"
	"github.com/fulcrum/fulcrum/schedule"
)

// revision is to be raised whenever the numbers in a scene come to mean something
// else although their types stay the same. Older saves then have their scenes rebuilt.
const revision = 2

// Restored forgets what the engine knew of the state that has just been replaced.
// Every row has been stamped, so the next check, query and Sync look at all of them.
func (e *Engine) Restored() {
	e.restores++
	e.overlay.clear()
	e.fieldsChange()
	e.audit.complaints = nil
}

// Restores counts the times that the state has been replaced, for whoever keeps something that it has worked out from it.
func (e *Engine) Restores() uint64 { return e.restores }

// batchLayout is what the solver keeps in its lanes, which a scene's own types do not show.
type batchLayout struct {
	Head    kernels.Head
	Contact layout.Contact[kernels.Lanes]
	Point   layout.Point[kernels.Lanes]
	Patch   layout.Patch[kernels.Lanes]
	Rolling layout.Rolling[kernels.Lanes]
	Joint   layout.Joint[kernels.Lanes]
	Rig     layout.Rig[kernels.Lanes]
	Socket  layout.Socket[kernels.Lanes]
}

// FileCatalogue is [Catalogue], made ready for writing or reading a file.
func (e *Engine) FileCatalogue() *state.Catalogue {
	c := Catalogue(e.Store)
	if c.Revision == 0 {
		c.Revision = revision
		for kind := range kernels.Kinds {
			c.Revision = 1021*c.Revision + uint64(kind.Size())
		}
		c.Revision = c.Fingerprint(reflect.TypeFor[batchLayout]())
	}
	return c
}

// CheckLoaded finds what is wrong with the parts of a file that no audit looks at.
func (e *Engine) CheckLoaded(im *state.Image) error {
	s, line := state.Resource[State](im), state.Resource[schedule.Timeline](im)
	switch {
	case s == nil || line == nil || len(s.Bubbles) == 0:
		return errors.New("the save is damaged: it has no clock or no root bubble")
	case !isModest(s.Gravity) || !isModest(s.Air.Wind) || !areFiniteAndNotNegative(s.Air.Density, s.Air.SpeedOfSound):
		return errors.New("the save is damaged: its gravity or its air is out of range")
	case line.Running || line.BaseStep > line.Step || !areFiniteAndNotNegative(line.Time, line.BaseTime, line.Dt, line.FrameDt, math.Abs(line.Carry)):
		return errors.New("the save is damaged: its clock is out of range")
	}
	for i := range s.Bubbles {
		if b := &s.Bubbles[i]; space.Validate(b.Path) != nil || !isModest(b.outline.Ground) {
			return errors.New("the save is damaged: a bubble's path or its ground is out of range")
		}
	}
	if slices.ContainsFunc(s.Bubbles, func(b Bubble) bool { return b.Scene != nil }) {
		return e.checkScenes(im, s)
	}
	return nil
}

// checkScenes refuses scenes that cannot be walked as hashing and saving do. It does not make a forged one safe to step.
func (e *Engine) checkScenes(im *state.Image, s *State) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("the save is damaged: its solver's part does not hold together")
		}
	}()
	hasher := state.Hasher{Catalogue: Catalogue(e.Store)}
	hasher.Image(im)
	for i := range s.Bubbles {
		if b := &s.Bubbles[i]; b.Scene != nil {
			b.touching()
		}
	}
	return nil
}

func areFiniteAndNotNegative(values ...float64) bool {
	for _, v := range values {
		if !(v >= 0 && v <= math.MaxFloat64) {
			return false
		}
	}
	return true
}
