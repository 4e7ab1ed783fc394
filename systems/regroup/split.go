package regroup

import (
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/engine"
)

// A cluster is members that are linked by being near, or by ties.
type cluster struct {
	parent        int32 // a cluster that it is tied to, or itself
	pinned, needy bool  // needy: it has a member that cannot go on rails
}

// split gives a bubble of its own to each cluster of a group but the one that stays.
func (s *system) split(index int32) {
	g := &s.groups[index]
	if 2*g.extent <= parting*g.Reach {
		return
	}
	s.findClusters(g)
	var stays int32
	if !g.pinned {
		_, m := s.find(s.leader(g, -1))
		stays = m.cluster
	}
	for i, c := range s.clusters {
		if c.parent == int32(i) && c.needy && !c.pinned && (g.pinned || int32(i) != stays) {
			s.detach(g, int32(i))
		}
	}
}

// findClusters numbers the members of a group by cluster.
func (s *system) findClusters(g *group) {
	s.order, s.clusters = s.order[:0], s.clusters[:0]
	for i := range g.members {
		s.order = append(s.order, int32(i))
	}
	// The members before found have a cluster, and those from found on are yet to be reached.
	for next, found := 0, 0; next < len(s.order); next++ {
		if next == found {
			s.clusters = append(s.clusters, cluster{parent: int32(len(s.clusters))})
			found++
		}
		m := &g.members[s.order[next]]
		m.cluster = int32(len(s.clusters) - 1)
		for i := found; i < len(s.order); i++ {
			if m.isWithin(float64(parting*g.Reach), &g.members[s.order[i]]) {
				s.order[found], s.order[i] = s.order[i], s.order[found]
				found++
			}
		}
	}
	if len(s.clusters) > 1 {
		s.tieClusters(g)
	}
	for i := range g.members {
		m := &g.members[i]
		m.cluster = s.rootOf(m.cluster)
		c := &s.clusters[m.cluster]
		c.pinned, c.needy = c.pinned || m.pinned, c.needy || !m.coasts || m.entity == g.Focus
	}
}

func (s *system) tieClusters(g *group) {
	for tie := range s.engine.Ties {
		ofA, a := s.find(tie.A)
		ofB, b := s.find(tie.B)
		if ofA == g && ofB == g {
			s.clusters[s.rootOf(a.cluster)].parent = s.rootOf(b.cluster)
		}
	}
}

func (s *system) rootOf(cluster int32) int32 {
	for s.clusters[cluster].parent != cluster {
		cluster = s.clusters[cluster].parent
	}
	return cluster
}

// detach moves a cluster, and the shots that fly among it, into a new bubble of the same kind as the old.
func (s *system) detach(g *group, cluster int32) {
	e := s.engine
	leader := s.leader(g, cluster)
	to := s.spawn(g, s.pathAlong(g, leader), leader)
	s.entities = slices.DeleteFunc(e.Members(s.entities[:0], g.entity), func(entity ecs.Entity) bool {
		if _, m := s.find(entity); m != nil {
			return m.cluster != cluster
		}
		shot := member{at: e.PoseOf(entity).Position}
		return !e.Projectile.Has(entity) || !slices.ContainsFunc(g.members, func(m member) bool {
			return m.cluster == cluster && m.isWithin(float64(0.5*parting*g.Reach), &shot)
		})
	})
	e.Move(s.entities, g.entity, to)
	if leader == g.Focus { // the bubble has followed it so far, and must come back to what stays
		pinned := slices.IndexFunc(g.members, func(m member) bool { return m.pinned })
		e.Bubble.Get(g.entity).Focus = g.members[pinned].entity
	}
	s.announce(g, to, components.BubbleSplit)
}

// pathAlong returns the path for a bubble at a member of g: its own orbit if g orbits, and otherwise g's ground there.
func (s *system) pathAlong(g *group, leader ecs.Entity) space.Path {
	e := s.engine
	if old, ok := engine.As[space.Orbit](g.Path); ok {
		state, about := e.AbsoluteCentre(leader), e.CentreOfOrbit(old, s.time)
		if planet := s.sky.Dominant(state.Position, e.Find(g.entity).Dominant); planet != nil {
			about = *planet
		}
		if orbit, ok := about.Orbit(state); ok {
			return orbit
		}
	}
	return engine.Moved(g.Path, e.PoseOf(leader).Position, e.Find(g.entity).Scene.GroundVelocity(), s.time)
}
