package ecs_test

import (
	"fmt"

	"github.com/fulcrum/fulcrum/ecs"
)

func Example() {
	type Health struct{ Points int }
	type Poison struct{ Damage int }

	s := ecs.NewStore()
	knight := s.Spawn(Health{10}, Poison{3})
	rat := s.Spawn(Health{2}, Poison{3})

	poisoned := ecs.NewQuery2[Health, Poison](s, ecs.Reads[Poison]())
	poisoned.Each(func(e ecs.Entity, h *Health, p *Poison) {
		h.Points -= p.Damage
		if h.Points <= 0 {
			s.Despawn(e) // waits until the loop ends
		}
	})
	fmt.Println(ecs.Get[Health](s, knight).Points, s.Alive(rat))
	// Output: 7 false
}

func ExampleRelate() {
	type Aboard struct{ Ship ecs.Entity }

	s := ecs.NewStore()
	ecs.Relate[Aboard](s, ecs.DespawnSource)
	ship := s.Spawn()
	s.SpawnBatch(3, Aboard{ship})

	fmt.Println(ecs.Select(s, ecs.Related[Aboard](ship)).Count())
	s.Despawn(ship)
	fmt.Println(s.Len())
	// Output:
	// 3
	// 0
}

func ExampleTrack() {
	type Score int

	s := ecs.NewStore()
	players := s.SpawnBatch(1000, Score(0))
	changes := ecs.Track[Score](s)
	report := func(_ *ecs.Table, lo, hi int) { fmt.Println("rows", lo, "to", hi) }

	changes.Drain(report)
	ecs.Set(s, players[70], Score(1))
	changes.Drain(report)
	// Output:
	// rows 0 to 1000
	// rows 64 to 128
}

func ExampleNewReader() {
	type Jump struct{ Height float64 }

	s := ecs.NewStore()
	jumps := ecs.NewReader[Jump](s, "player")
	ecs.Emit(s, Jump{1.5})

	for range 2 {
		for jump := range jumps.Read() {
			fmt.Println(jump.Height)
		}
	}
	// Output: 1.5
}
