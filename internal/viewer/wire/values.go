// Package wire holds the messages between the viewer and the browser.
//
// The browser sends a [Command] as JSON. The viewer sends a [Status] or a [Notice] as JSON,
// and pictures in binary: see [Frame]. web/static/wire.js is the other side of it all.
package wire

import (
	"fmt"
	"math"
	"strconv"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
)

// Entity travels as its bits in decimal, since a JavaScript number cannot hold them.
type Entity struct{ ecs.Entity }

// Of wraps an entity.
func Of(e ecs.Entity) Entity { return Entity{e} }

// MarshalText implements encoding.TextMarshaler.
func (e Entity) MarshalText() ([]byte, error) { return strconv.AppendUint(nil, e.Bits(), 10), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (e *Entity) UnmarshalText(text []byte) error {
	bits, err := strconv.ParseUint(string(text), 10, 64)
	if err != nil {
		return fmt.Errorf("%q is not an entity", text)
	}
	e.Entity = ecs.EntityFromBits(bits)
	return nil
}

// Number is a measurement. It travels with seven digits, or as null if it is not finite.
type Number float64

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	if x := float64(n); math.IsNaN(x) || math.IsInf(x, 0) {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, float64(n), 'g', 7, 64), nil
}

// Vec is a vector with all its digits. It is always finite.
type Vec [3]float64

// VecOf returns v, or zero if v is not finite.
func VecOf(v geom.Vec3) Vec {
	if !v.IsFinite() {
		return Vec{}
	}
	return Vec{v.X, v.Y, v.Z}
}

// Vec3 returns v as the engine has it.
func (v Vec) Vec3() geom.Vec3 { return geom.Vec3{X: v[0], Y: v[1], Z: v[2]} }
