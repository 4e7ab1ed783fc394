package viewer_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/viewer/viewertest"
	"github.com/fulcrum/fulcrum/internal/viewer/wire"
	"github.com/fulcrum/fulcrum/world"
	"github.com/fulcrum/fulcrum/world/viewer"
)

// Cargo is a game's own component.
type Cargo struct {
	Label  string
	Tonnes float64
}

// game is a floor and a falling crate, with a viewer on a free port of loopback.
type game struct {
	*world.World
	t      *testing.T
	crate  ecs.Entity
	viewer *viewer.Viewer
	url    string
}

func newWorld(t *testing.T) (*world.World, ecs.Entity) {
	w, err := world.New(world.Config{Gravity: geom.Vec3{Y: -10}, Workers: 1})
	require.NoError(t, err)
	t.Cleanup(w.Close)
	w.Spawn(components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 50, Y: 1, Z: 50}}}, components.Position{Y: -1})
	return w, w.Spawn(components.Body{Mass: 2}, components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5}}},
		components.Position{Y: 3}, Cargo{"tea", 1})
}

func newGame(t *testing.T, o viewer.Config) *game {
	g := &game{t: t}
	g.World, g.crate = newWorld(t)
	g.viewer = viewer.New(g.World, o)
	t.Cleanup(func() { require.NoError(t, g.viewer.Close()) })
	var err error
	g.url, err = g.viewer.Listen("127.0.0.1:0")
	require.NoError(t, err)
	return g
}

func (g *game) frame() { require.NoError(g.t, g.Step(1.0/60)) }

func (g *game) open() *viewertest.Browser { return viewertest.Open(g.t, g.url, g.frame) }

// paused opens a browser that has paused the game.
func (g *game) paused() *viewertest.Browser {
	b := g.open()
	b.Send(wire.Command{Op: wire.OpPause, On: true})
	b.Until(func() bool { return b.Status.Paused })
	return b
}

func (g *game) position() geom.Vec3 {
	p, _ := ecs.Peek[components.Position](g, g.crate)
	return p.Vec()
}

// inspect selects the crate, and returns the key of its component of that name.
func (g *game) inspect(b *viewertest.Browser, name string) string {
	b.Send(wire.Command{Op: wire.OpView, View: wire.View{Show: b.Status.Show, Selected: wire.Of(g.crate)}})
	b.Until(func() bool { return b.Status.Selected != nil })
	for _, c := range b.Status.Selected.Components {
		if c.Name == name {
			return c.Key
		}
	}
	require.Fail(g.t, "the crate shows no "+name)
	return ""
}
