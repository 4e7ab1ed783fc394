package main

import "github.com/fulcrum/fulcrum/internal/kernels/gen/ir"

// kind is one sort of batch. The order is that of the constants in ../kind.go.
type kind struct {
	name string

	points, patches, rollings int // of a contact

	rows                           func(*rig) // of a joint
	locked, bounded, rigs, sockets int
}

var kinds = []kind{
	{name: "pin", rows: (*rig).pin, locked: 3},
	{name: "socket", rows: (*rig).socket, locked: 3, bounded: 5, rigs: 1, sockets: 1},
	{name: "hinge", rows: (*rig).hinge, locked: 5, bounded: 3, rigs: 1},
	{name: "slider", rows: (*rig).slider, locked: 5, bounded: 3, rigs: 1},
	{name: "weld", rows: (*rig).weld, locked: 6, rigs: 1},
	{name: "distance", rows: (*rig).distance, bounded: 3, rigs: 1},
	{name: "link", rows: (*rig).link, bounded: 3, rigs: 1},
	{name: "point", points: 1},
	{name: "line", points: 2, patches: 1},
	{name: "patch", points: 4, patches: 1},
	{name: "rolling", points: 4, patches: 1, rollings: 1},
}

// kernels returns the kind's kernel for each stage, and for a joint, the one that factors it.
func (k kind) kernels() (all []*ir.Kernel) {
	if k.rows != nil {
		return jointKernels(k)
	}
	for _, s := range stages {
		all = append(all, contactKernel(k, s))
	}
	return all
}
