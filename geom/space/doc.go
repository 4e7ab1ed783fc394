// Package space holds places and motions at the scale of a galaxy.
//
// At Pluto's distance a float64 resolves only millimetres. A [Coord] resolves less than a picometre everywhere, and a
// [Path] gives a motion at any time in closed form, so that neither distance nor a long wait adds error step by step.
//
//   - A place: [Coord], from [At]. The way from one to another: [Coord.Sub].
//   - A motion at one instant: [State]. At every instant: [Path].
//   - Rest, constant velocity or constant acceleration: [Drift].
//   - Free fall about a star, planet or moon: [Orbit], from a state or from [Elements].
//   - A point that turns with a planet: [Surface]. With a wheel that speeds up: [SpinUp].
//   - Round and round, or to and fro: [Circle], [Oscillation].
//   - A point in another path's own axes: [Offset]. Into and out of such axes: [State.Local], [State.Carry].
//   - Checking a path before use: [Validate].
//
// Paths nest. One with a centre adds its own motion to the centre's position,
// velocity and acceleration, and ignores the centre's rotation. The sum is taken
// in a Coord, so a moon moves the same about its planet wherever that planet is.
// A nil centre is at rest at the absolute origin. No At method allocates.
package space
