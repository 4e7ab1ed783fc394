// Package collide is the narrow phase: contact manifolds, continuous collision detection (CCD),
// raycasts, shape casts, overlaps and distances, for one pair of shapes at a time.
//
//   - Making a shape ready: [Prepare], [Ball], and [Placed] to give it a pose.
//   - Contact manifolds for the solver's next pass: [Scratch.Contacts].
//   - Queries: [Queries.Raycast], [Queries.ShapeCast], [Queries.Overlap], [Queries.Gaps], [Queries.Closest], [Placed.Clearway].
//
// A contact is made in these steps:
//
//  1. Each shape is taken apart into convex pieces, each with a support mapping (piece.go). Compounds
//     and meshes are searched through their BVH. A curved shape answers through its geometry.Convex.
//  2. Two pieces get a separation: a signed distance and a normal (separation.go). Some pairs have closed
//     forms (spheres.go) and boxes use the separating axis test (box_sat.go); the rest use gjk.go and epa.go.
//     For contacts, GJK starts from where it last ended (track.go), and minds the bodies' locks (locks.go).
//  3. Fast pieces are first moved to their time of impact, which gives speculative contacts (time_of_impact.go).
//  4. Unless only one point could touch (tip.go), the features that face each other along the normal are clipped
//     to a patch of points (feature.go, patch*.go).
//  5. The patch is reduced to a manifold of four points at most (reduce.go, spread.go).
//
// Ghost collisions with internal edges are removed in ledge.go, step.go and foot.go between separate shapes, and in mesh*.go within a mesh.
//
// These words are used throughout:
//
//   - floor and mover: pieces a and b of a pair. Normals point from a to b. Working coordinates count
//     from the mover's origin, so that nothing depends on the distance from the world's.
//   - pass: the time step that the solver is about to take.
//   - slop and margin: see [Approach]. flush is a twentieth of slop: surfaces nearer than that count as one.
//   - clearance: a lower bound on the distance of everything that the manifolds leave unconstrained, or
//     "unguarded". It tells the caller how far the shapes may move before the narrow phase must run again.
//   - runway: the same along one heading (clearance.go).
package collide
