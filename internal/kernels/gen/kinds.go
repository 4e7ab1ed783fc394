package main

import "github.com/fulcrum/fulcrum/internal/kernels/gen/ir"

// kind is one sort of constraint, with its own batches.
type kind struct {
	name string

	points, patches, rollings int // of a contact: how many layout.Points, and 1 if it has twist friction, or rolling resistance

	rows              func(*rowBuilder) // of a joint: writes its Jacobian
	locked, bounded   int               // its equality rows, and its limit, motor and spring rows
	settings, sockets int               // 1 if it has a layout.JointSettings, or a layout.Socket
}

// kinds is in the order of the constants in ../kind.go.
var kinds = []kind{
	{name: "pin", rows: (*rowBuilder).pin, locked: 3},
	{name: "socket", rows: (*rowBuilder).socket, locked: 3, bounded: 5, settings: 1, sockets: 1},
	{name: "hinge", rows: (*rowBuilder).hinge, locked: 5, bounded: 3, settings: 1},
	{name: "slider", rows: (*rowBuilder).slider, locked: 5, bounded: 3, settings: 1},
	{name: "weld", rows: (*rowBuilder).weld, locked: 6, settings: 1},
	{name: "distance", rows: (*rowBuilder).distance, bounded: 3, settings: 1},
	{name: "link", rows: (*rowBuilder).link, bounded: 3, settings: 1},
	{name: "point", points: 1},
	{name: "line", points: 2, patches: 1},
	{name: "patch", points: 4, patches: 1},
	{name: "rolling", points: 4, patches: 1, rollings: 1},
}

// kernels returns the kind's kernel for each stage, and then the one that builds and factors a joint's rows, or finds a contact's impacts.
func (k kind) kernels() (all []*ir.Kernel) {
	if k.rows != nil {
		return jointKernels(k)
	}
	for _, s := range stages {
		all = append(all, contactKernel(k, s))
	}
	return append(all, contactKernel(k, findImpacts))
}
