// Package coreapi has no code. Its test file pins the core of the API, against which programs outside the
// repository are compiled: if it compiles, those names and types are there. The record that .ci/api checks
// can be rewritten with one command; the pins must not be. Structs may gain fields, but for geom's.
package coreapi
