//go:build !purego

package geometry

import "golang.org/x/sys/cpu"

func (w *walk) nextFastest(nodes []node, limit float64) link {
	if !cpu.X86.HasAVX2 {
		return w.nextGo(nodes, limit)
	}
	leaf, top := nextAVX2(&w.slabs[0].front, &nodes[0].bounds[0][0][0], &w.stack[0], w.top, limit)
	w.top = top
	return link(leaf)
}
