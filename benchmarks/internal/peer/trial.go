package peer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"

	"github.com/fulcrum/fulcrum/benchmarks/internal/suite"
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/scenes"
	"github.com/fulcrum/fulcrum/systems/character"
)

// A Trial is a case that has been written down for the peers. Close it when done.
type Trial struct {
	c      suite.Case
	path   string
	judge  *scenes.Instance // is put in a peer's final poses, to take its figures just as ours are taken
	moving []ecs.Entity
}

// A Result is how a peer did.
type Result struct {
	Milliseconds float64 // a frame
	Bytes        float64
	Outcome      []scenes.Figure
}

// NewTrial writes a case's file. Where the scene has projectiles, a peer gets a ray for each: its way in the first timed frame.
func NewTrial(c suite.Case, path string) (*Trial, error) {
	t := &Trial{c: c, path: path}
	if c.Scene == suite.RaysScene {
		volley, err := c.Volley()
		if err != nil {
			return nil, err
		}
		defer volley.Close()
		return t, t.write(volley, queries{rays: volley.Rays})
	}
	if c.Query != "" {
		survey, err := c.Survey()
		if err != nil {
			return nil, err
		}
		defer survey.Close()
		return t, t.write(survey, queries{kind: c.Query, probes: survey.Probes})
	}
	in, err := c.Build(1)
	if err != nil {
		return nil, err
	}
	shots := ecs.NewQuery2[components.Position, components.Velocity](in, ecs.With[components.Projectile]())
	if shots.Count() == 0 {
		t.judge = in
		var asked queries
		if ecs.Select(in, ecs.With[character.Character]()).Count() > 0 {
			if asked.walks, err = recordWalks(c); err != nil {
				in.Close()
				return nil, err
			}
		}
		return t, t.write(in, asked)
	}
	defer in.Close()
	if err := suite.Run(in, c.Warm); err != nil {
		return nil, err
	}
	var rays []suite.Segment
	shots.Each(func(_ ecs.Entity, p *components.Position, v *components.Velocity) {
		rays = append(rays, suite.Segment{Origin: p.Vec(), Travel: v.Vec().Scale(suite.Frame)})
	})
	return t, t.write(in, queries{rays: rays})
}

func (t *Trial) write(h ecs.Host, asked queries) error {
	file, err := os.Create(t.path)
	if err != nil {
		return err
	}
	t.moving, err = writeScene(file, h, asked)
	return errors.Join(err, file.Close())
}

// Close frees the trial's world.
func (t *Trial) Close() {
	if t.judge != nil {
		t.judge.Close()
	}
}

// Run runs a peer's driver.
func (t *Trial) Run(ctx context.Context, program string, threads int) (Result, error) {
	run := exec.CommandContext(ctx, program, t.path, strconv.Itoa(t.c.Warm), strconv.Itoa(t.c.Frames), strconv.Itoa(threads))
	var stderr bytes.Buffer
	run.Stderr = &stderr
	output, err := run.Output()
	if err != nil {
		return Result{}, fmt.Errorf("running %s: %w\n%s", program, cmp.Or(context.Cause(ctx), err), &stderr)
	}
	result, err := t.read(output)
	if err != nil {
		return Result{}, fmt.Errorf("%s must print milliseconds, bytes, hits and %d poses, or a mean length: %w", program, len(t.moving), err)
	}
	return result, nil
}

func (t *Trial) read(output []byte) (r Result, err error) {
	in, hits := bytes.NewReader(output), 0.0
	if _, err := fmt.Fscan(in, &r.Milliseconds, &r.Bytes, &hits); err != nil {
		return r, err
	}
	if t.c.Query != "" {
		r.Outcome = []scenes.Figure{{Name: suite.Hits, Value: hits}, {Name: suite.MeanLength}}
		_, err := fmt.Fscan(in, &r.Outcome[1].Value)
		return r, err
	}
	if t.judge == nil {
		r.Outcome = []scenes.Figure{{Name: suite.Hits, Value: hits}}
		return r, nil
	}
	for _, e := range t.moving {
		p, q := ecs.Get[components.Position](t.judge, e), ecs.Get[components.Rotation](t.judge, e)
		if _, err := fmt.Fscan(in, &p.X, &p.Y, &p.Z, &q.X, &q.Y, &q.Z, &q.W); err != nil {
			return r, err
		}
	}
	r.Outcome = t.judge.Outcome()
	return r, nil
}
