package schedule

import "github.com/fulcrum/fulcrum/ecs"

// Each1 returns a hook that calls visit for each entity of q. The hook allocates nothing.
// It costs a call for each entity, which a hook that calls q.Each itself can have inlined.
func Each1[A any](q *ecs.Query1[A], visit func(*Tick, ecs.Entity, *A)) func(*Tick) {
	return func(t *Tick) {
		q.Each(func(entity ecs.Entity, a *A) { visit(t, entity, a) })
	}
}

// Each2 is [Each1] for two components.
func Each2[A, B any](q *ecs.Query2[A, B], visit func(*Tick, ecs.Entity, *A, *B)) func(*Tick) {
	return func(t *Tick) {
		q.Each(func(entity ecs.Entity, a *A, b *B) { visit(t, entity, a, b) })
	}
}

// Each3 is [Each1] for three components.
func Each3[A, B, C any](q *ecs.Query3[A, B, C], visit func(*Tick, ecs.Entity, *A, *B, *C)) func(*Tick) {
	return func(t *Tick) {
		q.Each(func(entity ecs.Entity, a *A, b *B, c *C) { visit(t, entity, a, b, c) })
	}
}

// Each4 is [Each1] for four components.
func Each4[A, B, C, D any](q *ecs.Query4[A, B, C, D], visit func(*Tick, ecs.Entity, *A, *B, *C, *D)) func(*Tick) {
	return func(t *Tick) {
		q.Each(func(entity ecs.Entity, a *A, b *B, c *C, d *D) { visit(t, entity, a, b, c, d) })
	}
}

// Each5 is [Each1] for five components.
func Each5[A, B, C, D, E any](q *ecs.Query5[A, B, C, D, E], visit func(*Tick, ecs.Entity, *A, *B, *C, *D, *E)) func(*Tick) {
	return func(t *Tick) {
		q.Each(func(entity ecs.Entity, a *A, b *B, c *C, d *D, e *E) { visit(t, entity, a, b, c, d, e) })
	}
}

// Each6 is [Each1] for six components.
func Each6[A, B, C, D, E, F any](q *ecs.Query6[A, B, C, D, E, F], visit func(*Tick, ecs.Entity, *A, *B, *C, *D, *E, *F)) func(*Tick) {
	return func(t *Tick) {
		q.Each(func(entity ecs.Entity, a *A, b *B, c *C, d *D, e *E, f *F) { visit(t, entity, a, b, c, d, e, f) })
	}
}

// Each7 is [Each1] for seven components.
func Each7[A, B, C, D, E, F, G any](q *ecs.Query7[A, B, C, D, E, F, G], visit func(*Tick, ecs.Entity, *A, *B, *C, *D, *E, *F, *G)) func(*Tick) {
	return func(t *Tick) {
		q.Each(func(entity ecs.Entity, a *A, b *B, c *C, d *D, e *E, f *F, g *G) {
			visit(t, entity, a, b, c, d, e, f, g)
		})
	}
}

// Each8 is [Each1] for eight components.
func Each8[A, B, C, D, E, F, G, H any](q *ecs.Query8[A, B, C, D, E, F, G, H], visit func(*Tick, ecs.Entity, *A, *B, *C, *D, *E, *F, *G, *H)) func(*Tick) {
	return func(t *Tick) {
		q.Each(func(entity ecs.Entity, a *A, b *B, c *C, d *D, e *E, f *F, g *G, h *H) {
			visit(t, entity, a, b, c, d, e, f, g, h)
		})
	}
}
