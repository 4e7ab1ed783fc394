package main

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/scenes"
	"github.com/fulcrum/fulcrum/physics"
)

// A recorder writes the motion of some entities as CSV. The nil recorder writes nothing.
type recorder struct {
	in     *scenes.Instance
	actors []scenes.Actor
	moving *ecs.Selection // if set, all that move are written, whenever they are spawned
	out    *csv.Writer
	file   *os.File
}

// newRecorder writes the header and the starting state to path, or to stdout if that is "-".
func newRecorder(in *scenes.Instance, names []string, path string, stdout io.Writer) (*recorder, error) {
	const mostUnnamed = 10
	r := &recorder{in: in, out: csv.NewWriter(stdout)}
	moving := ecs.Select(in, ecs.With[components.Velocity]())
	switch {
	case slices.Contains(names, "all"):
		r.moving = moving
	case len(names) > 0:
		known := slices.Concat(in.Actors, numbered(ecs.Select(in, ecs.With[components.Position]())))
		for _, name := range names {
			i := slices.IndexFunc(known, func(a scenes.Actor) bool { return a.Name == name })
			if i < 0 {
				return nil, unknownEntity(in, name)
			}
			r.actors = append(r.actors, known[i])
		}
	case len(in.Actors) > 0:
		r.actors = in.Actors
	case moving.Count() == 0: // they are yet to be spawned
		r.moving = moving
	default:
		r.actors = numbered(moving)[:min(moving.Count(), mostUnnamed)]
	}
	if path != "-" {
		var err error
		r.file, err = os.Create(path)
		if err != nil {
			return nil, fmt.Errorf("--csv: %w", err)
		}
		r.out = csv.NewWriter(r.file)
	}
	if err := cmp.Or(r.out.Write([]string{"time", "entity", "x", "y", "z", "vx", "vy", "vz"}), r.record()); err != nil {
		return nil, cmp.Or(r.close(), err)
	}
	return r, nil
}

// numbered returns the entities of a selection, named by their numbers.
func numbered(s *ecs.Selection) (actors []scenes.Actor) {
	for _, table := range s.Tables() {
		for _, e := range table.Entities() {
			actors = append(actors, scenes.Actor{Name: strconv.FormatUint(uint64(e.Index()), 10), Entity: e})
		}
	}
	return actors
}

func unknownEntity(in *scenes.Instance, name string) error {
	var choices []string
	for _, a := range in.Actors {
		choices = append(choices, a.Name)
	}
	choices = append(choices, "all", "or a number that all shows")
	return fmt.Errorf("--entities: scene %s has no entity %q; use %s", in.Scene.Name, name, strings.Join(choices, ", "))
}

// record writes a row for each entity that is alive, in the absolute axes.
func (r *recorder) record() error {
	if r == nil {
		return nil
	}
	if r.moving != nil {
		r.actors = numbered(r.moving)
	}
	for _, a := range r.actors {
		if !r.in.Alive(a.Entity) {
			continue
		}
		state := physics.Absolute(r.in, a.Entity)
		p, v := state.Position.Sub(space.Coord{}), state.Velocity
		row := []string{strconv.FormatFloat(r.in.Time(), 'g', 12, 64), a.Name}
		for _, x := range [...]float64{p.X, p.Y, p.Z, v.X, v.Y, v.Z} {
			row = append(row, strconv.FormatFloat(x, 'g', -1, 64))
		}
		if err := r.out.Write(row); err != nil {
			return fmt.Errorf("--csv: %w", err)
		}
	}
	return nil
}

func (r *recorder) close() error {
	if r == nil {
		return nil
	}
	r.out.Flush()
	err := r.out.Error()
	if r.file != nil {
		err = cmp.Or(err, r.file.Close())
	}
	if err != nil {
		return fmt.Errorf("--csv: %w", err)
	}
	return nil
}
