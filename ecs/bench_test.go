package ecs_test

import (
	"slices"
	"testing"

	"github.com/fulcrum/fulcrum/ecs"
)

const crowd = 100_000

func perEntity(b *testing.B, n int) {
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(n), "ns/entity")
}

func (p *position) move(v *velocity) { p.X, p.Y, p.Z = p.X+v.X, p.Y+v.Y, p.Z+v.Z }

// The loops are functions of their own, so that they are compiled as a game's would be.

//go:noinline
func moveSlices(ps []position, vs []velocity) {
	vs = vs[:len(ps)]
	for i := range ps {
		ps[i].move(&vs[i])
	}
}

//go:noinline
func moveEach(q *ecs.Query2[position, velocity]) {
	q.Each(func(_ ecs.Entity, p *position, v *velocity) { p.move(v) })
}

//go:noinline
func moveTables(q *ecs.Query2[position, velocity]) {
	for t := range q.Tables() {
		vs := t.B[:len(t.A)]
		for i := range t.A {
			t.A[i].move(&vs[i])
		}
	}
}

func BenchmarkIterate(b *testing.B) {
	s := ecs.NewStore()
	s.SpawnBatch(crowd, position{}, velocity{1, 2, 3})
	q := ecs.NewQuery2[position, velocity](s)
	table := slices.Collect(q.Tables())[0]
	run := func(name string, f func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f()
			}
			perEntity(b, crowd)
		})
	}
	run("slice", func() { moveSlices(table.A, table.B) })
	run("Each", func() { moveEach(q) })
	run("Tables", func() { moveTables(q) })
	ecs.Track[position](s)
	run("Each tracked", func() { moveEach(q) })
}

func BenchmarkThousandSmallTables(b *testing.B) {
	s := related()
	for range 1000 {
		s.SpawnBatch(10, position{}, velocity{1, 2, 3}, childOf{s.Spawn()})
	}
	q := ecs.NewQuery2[position, velocity](s)
	for b.Loop() {
		moveEach(q)
	}
	perEntity(b, 10_000)
}

func BenchmarkSpawnAndDespawn(b *testing.B) {
	s := ecs.NewStore()
	spawner := ecs.NewSpawner2[position, velocity](s)
	entities := make([]ecs.Entity, 1000)
	run := func(name string, spawn func() ecs.Entity) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for i := range entities {
					entities[i] = spawn()
				}
				for _, e := range entities {
					s.Despawn(e)
				}
			}
			perEntity(b, len(entities))
		})
	}
	run("spawner", func() ecs.Entity { return spawner.Spawn(position{}, velocity{X: 1}) })
	run("Spawn", func() ecs.Entity { return s.Spawn(position{}, velocity{X: 1}) })
	b.Run("batch", func(b *testing.B) {
		for b.Loop() {
			s.SpawnBatch(len(entities), position{}, velocity{X: 1})
			s.DespawnAll()
		}
		perEntity(b, len(entities))
	})
}

func BenchmarkAddAndRemove(b *testing.B) {
	s := ecs.NewStore()
	entities := s.SpawnBatch(1000, position{})
	b.Run("accessor", func(b *testing.B) {
		velocities := ecs.Access[velocity](s)
		for b.Loop() {
			for _, e := range entities {
				velocities.Set(e, velocity{X: 1})
			}
			for _, e := range entities {
				velocities.Remove(e)
			}
		}
		perEntity(b, len(entities))
	})
	b.Run("batch", func(b *testing.B) {
		for b.Loop() {
			ecs.SetAll(s, velocity{X: 1})
			ecs.RemoveAll[velocity](s)
		}
		perEntity(b, len(entities))
	})
}

func BenchmarkRandomAccess(b *testing.B) {
	s := ecs.NewStore()
	entities := s.SpawnBatch(1000, position{}, velocity{})
	seeded(1).Shuffle(len(entities), func(i, j int) { entities[i], entities[j] = entities[j], entities[i] })
	positions := ecs.Access[position](s)
	run := func(name string, f func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f()
			}
			perEntity(b, len(entities))
		})
	}
	byAccessor := func() {
		for _, e := range entities {
			positions.Get(e).X++
		}
	}
	run("Get", func() {
		for _, e := range entities {
			ecs.Get[position](s, e).X++
		}
	})
	run("accessor", byAccessor)
	ecs.Track[position](s)
	run("accessor tracked", byAccessor)
}

func BenchmarkDrainOneRowOfAMillion(b *testing.B) {
	s := ecs.NewStore()
	e := s.SpawnBatch(1_000_000, health(0))[500_000]
	tracker := ecs.Track[health](s)
	for b.Loop() {
		*ecs.Get[health](s, e)++
		tracker.Drain(func(*ecs.Table, int, int) {})
	}
}
