package regroup

import (
	"cmp"
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/bridge/paths"
)

// A cluster is members that are linked by being near, or by connections.
type cluster struct {
	parent        int32 // a cluster that it is connected to, or itself
	pinned, needy bool  // needy: it has a member that cannot go on rails
	leaves        bool
	leader        leader
}

// A leaver is a member of a cluster that is leaving, or a shot that flies among one.
type leaver struct {
	entity  ecs.Entity
	cluster int32
}

// split gives a bubble of its own to each cluster of a group but the one that stays.
func (s *system) split(index int32) {
	g := &s.groups[index]
	if 2*g.extent <= parting*g.Reach {
		return
	}
	s.findClusters(g)
	stays := int32(-1)
	if !g.pinned {
		_, m := s.find(s.leaderOf(g))
		stays = m.cluster
	}
	for i := range s.clusters {
		c := &s.clusters[i]
		c.leaves = c.needy && !c.pinned && int32(i) != stays
	}
	if !slices.ContainsFunc(s.clusters, func(c cluster) bool { return c.leaves }) {
		return
	}
	s.findLeavers(g)
	for rest := s.leaving; len(rest) > 0; {
		cluster := rest[0].cluster
		for s.entities = s.entities[:0]; len(rest) > 0 && rest[0].cluster == cluster; rest = rest[1:] {
			// An observer of an earlier move may have despawned it.
			if entity := rest[0].entity; s.engine.Store.Alive(entity) && s.engine.Bubbles.Home(entity) == g.entity {
				s.entities = append(s.entities, entity)
			}
		}
		s.detach(g, s.entities, s.clusters[cluster].leader.entity)
	}
}

// findClusters numbers the members of a group by cluster.
func (s *system) findClusters(g *group) {
	const none = -1
	s.clusters = s.clusters[:0]
	for i := range g.members {
		g.members[i].cluster = none
	}
	unreached := len(g.members)
	reach := func(i int) (take, done bool) {
		if m := &g.members[i]; m.cluster == none {
			m.cluster, s.order = int32(len(s.clusters)-1), append(s.order, int32(i))
			unreached--
		}
		return true, false
	}
	for first := range g.members {
		if g.members[first].cluster != none {
			continue
		}
		s.clusters, s.order = append(s.clusters, cluster{parent: int32(len(s.clusters))}), s.order[:0]
		reach(first)
		for next := 0; next < len(s.order) && unreached > 0; next++ {
			g.near(&g.members[s.order[next]], float64(parting*g.Reach), reach)
		}
	}
	g.tree.Reset()
	for _, conn := range g.connections {
		s.clusters[s.rootOf(g.members[conn[0]].cluster)].parent = s.rootOf(g.members[conn[1]].cluster)
	}
	for i := range g.members {
		m := &g.members[i]
		m.cluster = s.rootOf(m.cluster)
		c := &s.clusters[m.cluster]
		c.pinned, c.needy = c.pinned || m.pinned, c.needy || !m.coasts || m.entity == g.Focus
	}
}

func (s *system) rootOf(cluster int32) int32 {
	for s.clusters[cluster].parent != cluster {
		up := s.clusters[s.clusters[cluster].parent].parent
		s.clusters[cluster].parent, cluster = up, up
	}
	return cluster
}

// findLeavers lists what leaves a group, by cluster, and finds the leaders of those clusters.
func (s *system) findLeavers(g *group) {
	e := s.engine
	s.leaving, s.entities = s.leaving[:0], e.Bubbles.Members(s.entities[:0], g.entity)
	for _, entity := range s.entities {
		_, m := s.find(entity)
		if m == nil && e.Projectile.Has(entity) {
			m = g.anyNear(&member{at: e.PoseOf(entity).Position}, float64(0.5*parting*g.Reach))
		}
		if m != nil && s.clusters[m.cluster].leaves {
			s.leaving = append(s.leaving, leaver{entity, m.cluster})
			s.challenge(&s.clusters[m.cluster].leader, g, m.entity)
		}
	}
	slices.SortStableFunc(s.leaving, func(a, b leaver) int { return cmp.Compare(a.cluster, b.cluster) })
}

// detach moves some of a group's entities into a new bubble of the same kind as the old.
func (s *system) detach(g *group, entities []ecs.Entity, leader ecs.Entity) {
	e := s.engine
	to := s.spawn(g, s.pathAlong(g, leader), leader)
	e.Mover.Move(entities, g.entity, to)
	if leader == g.Focus { // the bubble has followed it so far, and must come back to what stays
		pinned := slices.IndexFunc(g.members, func(m member) bool { return m.pinned })
		e.Bubble.Get(g.entity).Focus = g.members[pinned].entity
	}
	s.announce(g, to, components.BubbleSplit)
}

// pathAlong returns the path for a bubble at a member of g: its own orbit if g orbits, and otherwise g's ground there.
func (s *system) pathAlong(g *group, leader ecs.Entity) space.Path {
	e := s.engine
	if old, ok := paths.As[space.Orbit](g.Path); ok {
		state, about := e.Frames.AbsoluteCentre(leader), e.Gravity.CentreOfOrbit(old, s.time)
		if planet := s.attractors.Dominant(state.Position, e.Bubbles.Find(g.entity).Dominant); planet != nil {
			about = *planet
		}
		if orbit, ok := about.Orbit(state); ok {
			return orbit
		}
	}
	return paths.Moved(g.Path, e.PoseOf(leader).Position, e.Bubbles.Find(g.entity).Scene.Bodies.Ground.Velocity, s.time)
}
