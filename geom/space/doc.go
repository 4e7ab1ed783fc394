// Package space holds places and motions at the scale of a galaxy.
//
// A float64 counts in millimetres at Pluto. A [Coord] counts in less than a
// picometre everywhere, and a [Path] gives a motion at any time in closed form,
// so that neither distance nor a long wait adds error step by step.
//
//   - A place: [Coord], from [At]. The way from one to another: [Coord.Sub].
//   - A motion at one instant: [State]. At every instant: [Path].
//   - Rest, constant velocity or constant acceleration: [Drift].
package space
