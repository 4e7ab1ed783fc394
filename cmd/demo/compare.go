package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/fulcrum/fulcrum/internal/scenes"
	"github.com/fulcrum/fulcrum/schedule"
)

type compareCommand struct {
	Flags sceneFlags `embed:""`
}

func (cc *compareCommand) Validate() error { return cc.Flags.validate() }

func (cc *compareCommand) Run(c console) error {
	base, err := cc.Flags.trial()
	if err != nil {
		return err
	}
	var trials []trial
	for _, base.fps = range []float64{15, 30, 60, 144} {
		trials = append(trials, base)
		naive := base
		if base.scene.Naive != "" {
			naive.options.Naive = true
			trials = append(trials, naive)
		}
	}
	results, err := playAll(c, trials)
	if err != nil {
		return err
	}
	if cc.Flags.JSON {
		return printJSON(c.stdout, results)
	}
	return printComparison(c.stdout, base.scene, results)
}

func playAll(c console, trials []trial) ([]result, error) {
	bar := newProgress(c.stderr, trials[0].scene.Name)
	defer bar.clear()
	var results []result
	for i, t := range trials {
		in, err := t.scene.Build(t.options)
		if err != nil {
			return nil, err
		}
		r, err := t.play(c.ctx, in, func(done float64) error {
			bar.show((float64(i) + done) / float64(len(trials)))
			return nil
		})
		in.Close()
		// A naive variant that overflows is an expected result, not a failure.
		var overflow *schedule.EntityError
		if err != nil && (!t.options.Naive || !errors.As(err, &overflow)) {
			return nil, fmt.Errorf("at %v fps: %w", t.fps, err)
		}
		results = append(results, r)
	}
	return results, nil
}

// printComparison prints a row for each figure at each frame rate. A naive result follows the proper one.
func printComparison(out io.Writer, s scenes.Scene, results []result) error {
	table := newTable(out)
	fmt.Fprintf(table, "%s: %s\n", s.Name, s.About)
	heading := "\tfps\tright\tFulcrum"
	if s.Naive != "" {
		fmt.Fprintf(table, "The naive way %s.\n", s.Naive)
		heading += "\tnaive"
	}
	fmt.Fprint(table, "\n", heading)
	anyWrong := false
	for i, first := range results[0].Figures {
		label := first.label()
		for _, r := range results {
			f := r.Figures[i]
			if !r.Naive {
				right := "-"
				if f.Known {
					right = f.format(f.Right)
				}
				fmt.Fprintf(table, "\n%s\t%v\t%s", label, r.FPS, right)
				label = ""
			}
			cell := f.format(f.Value)
			if r.Error != "" {
				cell = "blew up"
			}
			if r.Error != "" || f.Wrong() {
				cell, anyWrong = cell+" *", true
			}
			fmt.Fprint(table, "\t", cell)
		}
	}
	fmt.Fprintf(table, "\n\nAfter %.6g s. Clock: %s.\n", results[0].Simulated+results[0].Dropped, results[0].Clock)
	if anyWrong {
		fmt.Fprintln(table, "* not the right value")
	}
	return table.Flush()
}
