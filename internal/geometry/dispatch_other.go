//go:build !amd64 || purego

package geometry

func (w *walk) nextFastest(nodes []node, limit float64) link { return w.nextGo(nodes, limit) }
