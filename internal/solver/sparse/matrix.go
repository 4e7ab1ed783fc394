package sparse

import "slices"

// A Matrix is a symmetric matrix of blocks, or its factors. Its zero value is ready for [Matrix.Reset].
type Matrix struct {
	pattern  *Pattern
	diagonal []Block // by node; only the lower triangle counts
	below    []Block
}

// Reset makes the matrix zero, with the given pattern.
func (m *Matrix) Reset(p *Pattern) {
	m.pattern = p
	m.diagonal = slices.Grow(m.diagonal[:0], len(p.order))[:len(p.order)]
	m.below = slices.Grow(m.below[:0], len(p.below))[:len(p.below)]
	clear(m.diagonal)
	clear(m.below)
}

// Diagonal returns the block of a node. Only its lower triangle is read.
func (m *Matrix) Diagonal(node int32) *Block { return &m.diagonal[node] }

// Coupling returns the block of an edge, given by its index in the pattern's list. Its rows are
// those of the edge's second node and its columns those of the first, or the other way round if it is transposed.
func (m *Matrix) Coupling(edge int32) (b *Block, transposed bool) {
	at := m.pattern.couplings[edge]
	return &m.below[at.block], at.transposed
}

// Factor replaces the matrix with its factors. It reports false if the matrix is not positive definite.
func (m *Matrix) Factor() bool {
	p, diagonal, below := m.pattern, m.diagonal, m.below
	updates, i := p.updates, int32(0)
	for k, node := range p.order {
		pivot := &diagonal[node]
		if !pivot.factor() {
			return false
		}
		for first, end := i, p.start[k+1]; i < end; i++ {
			pivot.eliminate(&below[i], &diagonal[p.below[i]])
			for j := first; j < i; j++ {
				pivot.fill(&below[updates[0]], &below[i], &below[j])
				updates = updates[1:]
			}
		}
	}
	return true
}

// Solve replaces a right-hand side, which has a vector for each node, with the solution. The matrix must have been factored.
func (m *Matrix) Solve(x []Vector) {
	p, i := m.pattern, int32(0)
	for k, node := range p.order {
		x0, x1, x2, x3, x4, x5 := m.diagonal[node].forward(&x[node])
		for ; i < p.start[k+1]; i++ {
			x[p.below[i]].subtractProduct(&m.below[i], x0, x1, x2, x3, x4, x5)
		}
	}
	for k := len(p.order) - 1; k >= 0; k-- {
		node := p.order[k]
		to := &x[node]
		for i > p.start[k] {
			i--
			to.subtractTransposedProduct(&m.below[i], &x[p.below[i]])
		}
		m.diagonal[node].backward(to)
	}
}
