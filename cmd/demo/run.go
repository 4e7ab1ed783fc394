package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"strings"

	"github.com/fulcrum/fulcrum/internal/scenes"
	"github.com/fulcrum/fulcrum/schedule"
)

type runCommand struct {
	Flags    sceneFlags `embed:""`
	FPS      float64    `default:"60" help:"Frames a second that the scene is told it runs at."`
	Naive    bool       `help:"Do it the naive per-frame way, in the scenes that have one."`
	Trace    bool       `help:"Log every call of a hook to stderr."`
	Profile  bool       `help:"Print the time taken by each system to stderr."`
	CSV      string     `placeholder:"FILE" help:"Write the position and velocity of entities at every frame; - is stdout, in place of the outcome."`
	Record   string     `placeholder:"FILE" help:"Record the run and its hashes, for \"demo replay\". The hashing counts in the time per frame."`
	Entities []string   `placeholder:"NAME" help:"Entities for --csv: the scene's names for them, their numbers, or all. Default: those that the scene names, or else the first ten that move."`
}

func (r *runCommand) Validate() error {
	switch {
	case !isFrequency(r.FPS):
		return fmt.Errorf("--fps is %v but must be from %v to %.0f", r.FPS, leastHertz, mostHertz)
	case len(r.Entities) > 0 && r.CSV == "":
		return errors.New("--entities needs --csv FILE")
	case r.CSV == "-" && r.Flags.JSON:
		return errors.New("--json and --csv - would both write to stdout; give --csv a file")
	}
	return r.Flags.validate()
}

func (r *runCommand) Run(c console) (err error) {
	t, err := r.Flags.trial()
	if err != nil {
		return err
	}
	t.fps, t.options.Naive = r.FPS, r.Naive
	in, err := t.scene.Build(t.options)
	if err != nil {
		return err
	}
	defer in.Close()
	in.SetProfiling(r.Profile)

	endRecording := func() error { return nil }
	if r.Record != "" {
		t.step, endRecording, err = startRecording(in, r.Record)
		if err != nil {
			return err
		}
	}
	defer func() { err = errors.Join(err, endRecording()) }()

	var log *recorder
	if r.CSV != "" {
		log, err = newRecorder(in, r.Entities, r.CSV, c.stdout)
		if err != nil {
			return err
		}
	}
	bar := newProgress(c.stderr, t.scene.Name)
	if r.Trace {
		in.SetTrace(slog.New(slog.NewTextHandler(c.stderr, nil)))
	}
	if r.Trace || r.CSV == "-" {
		bar = nil // it would be drawn over their lines
	}
	outcome, err := t.play(c.ctx, in, func(done float64) error {
		bar.show(done)
		return log.record()
	})
	bar.clear()
	closing := log.close()
	if err == nil {
		err = closing
	}

	if r.Profile {
		err = errors.Join(err, printProfile(c.stderr, in.Profile(), outcome.Frames))
	}
	switch {
	case r.CSV == "-":
		return err
	case r.Flags.JSON:
		return errors.Join(err, printJSON(c.stdout, outcome))
	}
	return errors.Join(err, printResult(c.stdout, t.scene, outcome))
}

func printResult(out io.Writer, s scenes.Scene, r result) error {
	table := newTable(out)
	fmt.Fprintf(table, "%s: %s\n\n", s.Name, s.About)
	for _, f := range r.Figures {
		fmt.Fprintf(table, "%s\t%s", f.Name, strings.TrimSpace(f.format(f.Value)+" "+f.Unit))
		if f.Known {
			fmt.Fprintf(table, " (right: %s)", f.format(f.Right))
		}
		fmt.Fprintln(table)
	}
	fmt.Fprintln(table)
	if r.Naive {
		fmt.Fprintf(table, "naive\t%s\n", s.Naive)
	}
	if r.Count > 0 {
		fmt.Fprintf(table, "%s\t%d\n", s.Counts, r.Count)
	}
	fmt.Fprintf(table, "simulated\t%.6g s in %d frames at %v fps, %d substeps\n", r.Simulated, r.Frames, r.FPS, r.Substeps)
	if math.Abs(r.Dropped) > 1e-9 {
		fmt.Fprintf(table, "dropped\t%.6g s\n", r.Dropped)
	}
	fmt.Fprintf(table, "clock\t%s\n", r.Clock)
	fmt.Fprintf(table, "time per frame\t%.3f ms (worst %.3f ms)\n", r.Mean, r.Worst)
	fmt.Fprintf(table, "kernel\t%s\nworkers\t%d\n", r.Kernel, r.Workers)
	return table.Flush()
}

func printProfile(out io.Writer, profile []schedule.Timing, frames int) error {
	table := newTable(out)
	fmt.Fprintln(table, "phase\tsystem\tms per frame")
	for _, t := range profile {
		fmt.Fprintf(table, "%v\t%s\t%.4f\n", t.Phase, cmp.Or(t.System, "(between hooks)"), 1000*t.Total.Seconds()/float64(frames))
	}
	return table.Flush()
}
