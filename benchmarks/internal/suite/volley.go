package suite

import (
	"math/rand/v2"
	"os"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/scenes"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
)

const (
	// RaysScene is the Scene of a case that is a [Volley].
	RaysScene = "rays"
	// Hits names a volley's one figure.
	Hits = "hits"
)

// A Segment is a ray that ends at Origin + Travel.
type Segment struct{ Origin, Travel geom.Vec3 }

// A Volley is rays into a level. Its frame is the casting of them all.
type Volley struct {
	*world.World
	Rays  []Segment
	asked []physics.Ray // the same, ready for our own query, as a peer has them ready for its
	hits  int
}

func (c Case) level() (level *shape.Mesh, err error) {
	if c.Level != nil {
		return c.Level, nil
	}
	in, err := Case{Scene: "barrage", Count: 1}.Build(1)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	ecs.NewQuery1[components.Collider](in).Each(func(_ ecs.Entity, c *components.Collider) { level, _ = c.Shape.(*shape.Mesh) })
	return level, nil
}

// Volley makes the case's rays, each between two random points of the level's bounds.
func (c Case) Volley() (*Volley, error) {
	level, err := c.level()
	if err != nil {
		return nil, err
	}
	w, err := world.New(world.Config{Workers: 1})
	if err != nil {
		return nil, err
	}
	w.Spawn(components.Collider{Shape: level})
	lo, hi := level.Bounds()
	random := rand.New(rand.NewPCG(1+c.Seed, 2))
	point := func() geom.Vec3 {
		return lo.Add(hi.Sub(lo).Mul(geom.Vec3{X: random.Float64(), Y: random.Float64(), Z: random.Float64()}))
	}
	v := &Volley{World: w, Rays: make([]Segment, c.Count)}
	for i := range v.Rays {
		from := point()
		v.Rays[i] = Segment{from, point().Sub(from)}
		v.asked = append(v.asked, physics.Ray{Origin: from, Direction: v.Rays[i].Travel, Length: v.Rays[i].Travel.Len()})
	}
	return v, w.Step(Frame)
}

// Step casts the rays.
func (v *Volley) Step(float64) error {
	v.hits = 0
	for i := range v.asked {
		if _, ok := physics.Raycast(v.World, v.asked[i]); ok {
			v.hits++
		}
	}
	return nil
}

// Outcome returns how many rays hit.
func (v *Volley) Outcome() []scenes.Figure {
	return []scenes.Figure{{Name: Hits, Value: float64(v.hits)}}
}

// ReadLevel reads an OBJ file. An empty path gives nil.
func ReadLevel(path string) (*shape.Mesh, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return shape.ReadOBJ(file)
}
