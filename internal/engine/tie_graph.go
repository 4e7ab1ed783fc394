package engine

import (
	"cmp"
	"iter"
	"slices"

	"github.com/fulcrum/fulcrum/ecs"
)

// tieGraph finds the ties at an entity. It is kept from one search to the next, and only added to, so
// that a search costs no more than what it finds. A tie in it may thus have changed or gone since.
type tieGraph struct {
	ties            []Tie
	joints, seesaws marks // by the entity that holds a tie, the place in ties of its latest form
	first           marks // by end, the head of its list of edges
	edges           []edge
	built           int // how many ties there were when it was last built whole

	written *changes
	holders []ecs.Entity

	seen     marks
	group    []ecs.Entity
	grounded []ecs.Entity
}

type edge struct {
	tie  int32
	next int32 // its index plus one
}

func (e *Engine) initTieGraph() {
	g := &e.transfers.graph
	g.written = newChanges(e.Store)
	watch(g.written, e.Joint)
	watch(g.written, e.SpringLink)
	watch(g.written, e.Seesaw)
}

// latest returns the record that a tie belongs in, and the entity that holds it.
func (g *tieGraph) latest(tie Tie) (*marks, ecs.Entity) {
	if tie.Joint.IsZero() {
		return &g.seesaws, tie.A
	}
	return &g.joints, tie.Joint
}

func (g *tieGraph) add(tie Tie) {
	tie.anchor = nil // its row may move
	record, holder := g.latest(tie)
	if at, known := record.get(holder); known && g.ties[at] == tie {
		return
	}
	at := int32(len(g.ties))
	g.ties = append(g.ties, tie)
	record.set(holder, at)
	for _, end := range [...]ecs.Entity{tie.A, tie.B} {
		if !end.IsZero() {
			next, _ := g.first.get(end)
			g.edges = append(g.edges, edge{at, next})
			g.first.set(end, int32(len(g.edges)))
		}
	}
}

// buildTieGraph makes the graph anew.
func (e *Engine) buildTieGraph() {
	g := &e.transfers.graph
	g.written.take()
	g.ties, g.edges = g.ties[:0], g.edges[:0]
	g.joints.reset()
	g.seesaws.reset()
	g.first.reset()
	for tie := range e.Ties {
		e.addTie(tie)
	}
	g.built = len(g.ties)
}

// updateTieGraph adds the ties that have been written, unless half of the graph may be out of date.
func (e *Engine) updateTieGraph() {
	g := &e.transfers.graph
	if len(g.ties) >= 2*g.built {
		e.buildTieGraph()
		return
	}
	g.holders = g.written.entities(g.holders[:0])
	for _, holder := range g.holders {
		if a, b := e.ends(holder); !a.IsZero() {
			e.addTie(Tie{Joint: holder, A: a, B: b})
		}
		if s := e.Seesaw.Peek(holder); s != nil {
			e.addTie(Tie{A: holder, B: s.Base})
		}
	}
}

// addTie leaves out a tie with a dead end, whose index may be another entity's by now.
func (e *Engine) addTie(tie Tie) {
	if e.Store.Alive(tie.A) && (tie.B.IsZero() || e.Store.Alive(tie.B)) {
		e.transfers.graph.add(tie)
	}
}

// stillHolds reports whether one of the graph's ties is as the components have it.
func (e *Engine) stillHolds(at int32) bool {
	g := &e.transfers.graph
	tie := g.ties[at]
	record, holder := g.latest(tie)
	if latest, known := record.get(holder); !known || latest != at {
		return false
	}
	if tie.Joint.IsZero() {
		s := e.Seesaw.Peek(holder)
		return s != nil && s.Base == tie.B && !e.Fault.Has(holder)
	}
	a, b := e.ends(holder)
	return a == tie.A && b == tie.B
}

// tiesAt yields the ties of which an entity is an end. The graph must be up to date.
func (e *Engine) tiesAt(entity ecs.Entity) iter.Seq[Tie] {
	return func(yield func(Tie) bool) {
		g := &e.transfers.graph
		for at, _ := g.first.get(entity); at != 0; at = g.edges[at-1].next {
			if tie := g.edges[at-1].tie; e.stillHolds(tie) && !yield(g.ties[tie]) {
				return
			}
		}
	}
}

// sortByIndex is for what a search of the graph has found. Its order depends on earlier searches, and must not reach that of the rows.
func sortByIndex(entities []ecs.Entity) {
	slices.SortFunc(entities, func(a, b ecs.Entity) int { return cmp.Compare(a.Index(), b.Index()) })
}

// jointedTo returns an entity and all in its bubble that ties lead to from there, and the joints and links
// that hold those to the ground. The graph must be up to date. The slices are valid until the next call.
func (e *Engine) jointedTo(entity ecs.Entity) (group, grounded []ecs.Entity) {
	g, home := &e.transfers.graph, e.Home(entity)
	goes := func(end ecs.Entity) bool {
		return e.Store.Alive(end) && e.Home(end) == home && !e.Rails.Has(end) && !e.ChunkCopy.Has(end)
	}
	g.seen.reset()
	g.seen.set(entity, 0)
	g.group, g.grounded = append(g.group[:0], entity), g.grounded[:0]
	for i := 0; i < len(g.group); i++ {
		for tie := range e.tiesAt(g.group[i]) {
			if tie.B.IsZero() && !tie.Joint.IsZero() {
				g.grounded = append(g.grounded, tie.Joint)
			}
			for _, end := range [...]ecs.Entity{tie.A, tie.B} {
				if _, seen := g.seen.get(end); !seen && goes(end) {
					g.seen.set(end, 0)
					g.group = append(g.group, end)
				}
			}
		}
	}
	return g.group, g.grounded
}
