// Package collide is the narrow phase: what two shapes, or a shape and a ray, have to do with each other.
//
//   - Making a shape ready: [Prepare], [Ball], and [Placed] to give it a pose.
//   - Constraints for the solver's next pass: [Scratch.Contacts].
//   - Queries: [Scratch.Raycast], [Scratch.Sweep], [Scratch.Overlap], [Scratch.Closest], [Placed.Clearway].
//
// Every shape is taken apart into convex pieces (piece.go). Two pieces have a separation: a signed
// distance and its direction (separation.go, with gjk.go and epa.go for pairs that have no direct
// routine). A separation grows into a patch of points (feature.go, patch.go), which is cut down to a
// manifold (reduce.go). Fast pieces are first moved to where they meet (motion.go). Seams are dealt
// with in ledge.go between separate shapes, and in surface.go and its siblings within a mesh.
//
// Inside the package a is the floor and b the mover, normals point from a to b, and coordinates
// count from the mover's origin, so that nothing depends on the distance from the world's.
package collide
