package main

import (
	"context"
	"fmt"

	"github.com/fulcrum/fulcrum/benchmarks/internal/peer"
	"github.com/fulcrum/fulcrum/benchmarks/internal/suite"
)

// A meet is all the runs of one case at one size.
type meet struct {
	suite.Case
	heats []heat
}

// A heat is the runs with one number of workers. Its first entrant is Fulcrum.
type heat struct {
	workers  int
	entrants []entrant
}

// An entrant is one way of running a case.
type entrant struct {
	name string
	peer bool
	run  func(context.Context) (lap, error)
	best lap
}

func (h *heat) ours() lap { return h.entrants[0].best }

// entrantsOf returns Fulcrum, and then whatever there is to compare it with.
func entrantsOf(c suite.Case, workers int, trial *peer.Trial, drivers []driver) []entrant {
	entrants := []entrant{{name: "Fulcrum", run: func(ctx context.Context) (lap, error) { return timeLap(ctx, c, workers, suite.Case.Start) }}}
	for _, b := range c.Baselines {
		entrants = append(entrants, entrant{name: b.Name, run: func(ctx context.Context) (lap, error) { return timeLap(ctx, c, workers, b.Start) }})
	}
	for _, d := range drivers {
		entrants = append(entrants, entrant{name: d.name, peer: true, run: func(ctx context.Context) (lap, error) {
			ctx, cancel := context.WithTimeoutCause(ctx, d.patience, fmt.Errorf("it has not ended in %v; --patience allows longer", d.patience))
			defer cancel()
			r, err := trial.Run(ctx, d.program, workers)
			return lap{ms: r.Milliseconds, bytes: r.Bytes, outcome: r.Outcome}, err
		}})
	}
	return entrants
}

// race runs the entrants of all heats in turn, so that a machine's slow spell falls on all of them, and keeps the best of each.
func (m *meet) race(ctx context.Context, repeats int) error {
	for round := range repeats {
		for _, h := range m.heats {
			for i := range h.entrants {
				e := &h.entrants[i]
				l, err := e.run(ctx)
				if err != nil {
					return err
				}
				if round == 0 || l.ms < e.best.ms {
					e.best = l
				}
			}
		}
	}
	return nil
}

// entities returns how many things the scene has.
func (m *meet) entities() int { return m.heats[0].ours().entities }

// byScene groups meets that follow each other and differ only in size.
func byScene(meets []meet) (groups [][]meet) {
	for i, m := range meets {
		if i == 0 || m.Name != meets[i-1].Name {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], m)
	}
	return groups
}
