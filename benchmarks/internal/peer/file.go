package peer

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/fulcrum/fulcrum/benchmarks/internal/suite"
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

// writer writes a scene's file. The first error waits in the buffer for Flush.
type writer struct {
	*bufio.Writer
	host   ecs.Host
	shapes map[shape.Shape]int
	bodies map[ecs.Entity]int
}

// writeScene writes a world's colliders and joints, and some rays. It returns the bodies that move, in the file's order.
func writeScene(out io.Writer, h ecs.Host, rays []suite.Segment) (moving []ecs.Entity, err error) {
	w := writer{bufio.NewWriter(out), h, map[shape.Shape]int{}, map[ecs.Entity]int{}}
	jostling := ecs.Select(h, ecs.With[components.Collider](), ecs.With[components.Body](), ecs.Without[components.Layers]())
	colliders := entitiesWith[components.Collider](h)
	fmt.Fprintln(w, "scene", len(colliders), jostling.Count())
	for _, e := range colliders {
		if err := w.body(e); err != nil {
			return nil, err
		}
		if _, ok := ecs.Peek[components.Body](h, e); ok {
			moving = append(moving, e)
		}
	}
	for _, e := range entitiesWith[components.Joint](h) {
		if err := w.joint(e); err != nil {
			return nil, err
		}
	}
	for _, ray := range rays {
		fmt.Fprintln(w, "ray", vector(ray.Origin), vector(ray.Travel))
	}
	return moving, w.Flush()
}

// entitiesWith returns them in the order of their spawning.
func entitiesWith[T any](h ecs.Host) (all []ecs.Entity) {
	for _, table := range ecs.Select(h, ecs.With[T]()).Tables() {
		all = append(all, table.Entities()...)
	}
	slices.SortFunc(all, func(a, b ecs.Entity) int { return int(a.Index()) - int(b.Index()) })
	return all
}

func peek[T any](h ecs.Host, e ecs.Entity) T {
	value, _ := ecs.Peek[T](h, e)
	return value
}

func vector(v geom.Vec3) string { return fmt.Sprintf("%.9g %.9g %.9g", v.X, v.Y, v.Z) }

func pose(p geom.Vec3, q geom.Quat) string {
	return fmt.Sprintf("%s %.9g %.9g %.9g %.9g", vector(p), q.X, q.Y, q.Z, q.W)
}

func (w *writer) rotation(e ecs.Entity) geom.Quat {
	return peek[components.Rotation](w.host, e).Quat().Unit()
}

func (w *writer) body(e ecs.Entity) error {
	form := peek[components.Collider](w.host, e).Shape
	if _, known := w.shapes[form]; !known {
		if err := w.shape(form); err != nil {
			return err
		}
	}
	aloof := 0
	if layers, ok := ecs.Peek[components.Layers](w.host, e); ok && layers.Member&layers.Mask == 0 {
		aloof = 1
	}
	w.bodies[e] = len(w.bodies)
	fmt.Fprintln(w, "body", w.shapes[form], peek[components.Body](w.host, e).Mass, peek[components.Inertia](w.host, e).X, aloof,
		pose(peek[components.Position](w.host, e).Vec(), w.rotation(e)), vector(peek[components.Velocity](w.host, e).Vec()))
	return nil
}

func (w *writer) shape(form shape.Shape) error {
	w.shapes[form] = len(w.shapes)
	switch form := form.(type) {
	case shape.Sphere:
		fmt.Fprintln(w, "sphere", form.Radius)
	case shape.Box:
		fmt.Fprintln(w, "box", vector(form.Half))
	case shape.Capsule:
		fmt.Fprintln(w, "capsule", form.Radius, form.HalfHeight)
	case *shape.Mesh:
		w.mesh(form)
	default:
		return fmt.Errorf("a peer's file has no way to hold a %T", form)
	}
	return nil
}

func (w *writer) mesh(m *shape.Mesh) {
	var vertices []geom.Vec3
	var corners []int
	indices := map[geom.Vec3]int{}
	for triangle := range m.Triangles() {
		for _, v := range triangle {
			if _, known := indices[v]; !known {
				indices[v], vertices = len(vertices), append(vertices, v)
			}
			corners = append(corners, indices[v])
		}
	}
	fmt.Fprintln(w, "mesh", len(vertices), len(corners)/3)
	for _, v := range vertices {
		fmt.Fprintln(w, vector(v))
	}
	for c := range slices.Chunk(corners, 3) {
		fmt.Fprintln(w, c[0], c[1], c[2])
	}
}
