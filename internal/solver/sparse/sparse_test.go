package sparse

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func randomVector(r *rand.Rand) (v Vector) {
	for i := range v {
		v[i] = r.NormFloat64()
	}
	return v
}

// randomEdges may list an edge twice, or either way round, and may leave nodes out.
func randomEdges(r *rand.Rand, nodes, count int) (edges []Edge) {
	for len(edges) < count && nodes > 1 {
		if e := (Edge{r.Int32N(int32(nodes)), r.Int32N(int32(nodes))}); e[0] != e[1] {
			edges = append(edges, e)
		}
	}
	return edges
}

func grid(side int32) (edges []Edge) {
	for i := range side * side {
		if i%side > 0 {
			edges = append(edges, Edge{i - 1, i})
		}
		if i >= side {
			edges = append(edges, Edge{i - side, i})
		}
	}
	return edges
}

func ordered(t *testing.T, nodes int, edges []Edge) *Pattern {
	t.Helper()
	var p Pattern
	require.True(t, new(Orderer).Order(&p, nodes, edges, math.MaxInt))
	return &p
}

// dense is a matrix by rows, with the right-hand side as its last column.
type dense [][]float64

func newDense(n int) dense {
	d := make(dense, n)
	for i := range d {
		d[i] = make([]float64, n+1)
	}
	return d
}

func (d dense) addOuter(row, column int32, x, y *Vector) {
	for i := range x {
		for j := range y {
			d[6*int(row)+i][6*int(column)+j] += x[i] * y[j]
		}
	}
}

// solve is Gaussian elimination with partial pivoting.
func (d dense) solve() []float64 {
	n := len(d)
	for k := range n {
		for i := k + 1; i < n; i++ {
			if math.Abs(d[i][k]) > math.Abs(d[k][k]) {
				d[i], d[k] = d[k], d[i]
			}
		}
		for _, row := range d[k+1:] {
			share := row[k] / d[k][k]
			for j := k; j <= n; j++ {
				row[j] -= share * d[k][j]
			}
		}
	}
	x := make([]float64, n)
	for k := n - 1; k >= 0; k-- {
		sum := d[k][n]
		for j := k + 1; j < n; j++ {
			sum -= d[k][j] * x[j]
		}
		x[k] = sum / d[k][k]
	}
	return x
}

func TestRandomGraphsAgreeWithGaussianElimination(t *testing.T) {
	// These three are reused, as they are from one step to the next.
	var orderer Orderer
	var p Pattern
	var m Matrix
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 1))
		nodes := 1 + r.IntN(14)
		edges := randomEdges(r, nodes, r.IntN(3*nodes))
		require.True(t, orderer.Order(&p, nodes, edges, math.MaxInt))
		m.Reset(&p)

		d, x := newDense(6*nodes), make([]Vector, nodes)
		addDiagonal := func(node int32, v *Vector) {
			m.Diagonal(node).AddLowerOuter(v, v, 1)
			d.addOuter(node, node, v, v)
		}
		for node := range int32(nodes) {
			for range 12 {
				addDiagonal(node, new(randomVector(r)))
			}
			x[node] = randomVector(r)
			for i, value := range x[node] {
				d[6*int(node)+i][6*nodes] = value
			}
		}
		for i, e := range edges {
			for range 4 {
				first, second := new(randomVector(r)), new(randomVector(r))
				addDiagonal(e[0], first)
				addDiagonal(e[1], second)
				d.addOuter(e[0], e[1], first, second)
				d.addOuter(e[1], e[0], second, first)
				if block, transposed := m.Coupling(int32(i)); transposed {
					block.AddOuter(first, second, 1)
				} else {
					block.AddOuter(second, first, 1)
				}
			}
		}

		require.True(t, m.Factor(), "seed %d", seed)
		m.Solve(x)
		for i, want := range d.solve() {
			require.InDelta(t, want, x[i/6][i%6], 1e-11, "seed %d, unknown %d", seed, i)
		}
	}
}

func TestTreesHaveNoFill(t *testing.T) {
	const nodes = 5001
	r := rand.New(rand.NewPCG(1, 2))
	for name, parentOf := range map[string]func(int32) int32{
		"chain":  func(node int32) int32 { return node - 1 },
		"hub":    func(int32) int32 { return 0 },
		"random": r.Int32N,
	} {
		var edges []Edge
		for node := int32(1); node < nodes; node++ {
			edges = append(edges, Edge{parentOf(node), node})
		}
		p := ordered(t, nodes, edges)
		assert.Equal(t, len(edges), len(p.below), name)
		assert.Zero(t, len(p.updates), name)
	}
}

func TestOrderingGivesUpJustPastItsBudget(t *testing.T) {
	const side = 12
	edges := grid(side)
	p := ordered(t, side*side, edges)
	products := len(p.below) + len(p.updates)

	var orderer Orderer
	assert.False(t, orderer.Order(p, side*side, edges, products-1))
	assert.False(t, p.Fits(side*side, edges), "an unfinished pattern is of no use")
	assert.True(t, orderer.Order(p, side*side, edges, products))
	assert.True(t, p.Fits(side*side, edges))
	assert.False(t, p.Fits(side*side, edges[1:]))
	assert.False(t, p.Fits(side*side+1, edges))
}

func TestMatrixThatIsNotPositiveDefiniteIsRefused(t *testing.T) {
	p := ordered(t, 2, []Edge{{0, 1}})
	// This is the identity, but for one entry of the diagonal and the coupling of the same unknown.
	factors := func(node int32, k int, diagonal, coupling float64) bool {
		var m Matrix
		m.Reset(p)
		for i := range 6 {
			m.Diagonal(0)[i][i], m.Diagonal(1)[i][i] = 1, 1
		}
		block, _ := m.Coupling(0)
		m.Diagonal(node)[k][k], block[k][k] = diagonal, coupling
		return m.Factor()
	}
	for node := range int32(2) {
		for k := range 6 {
			assert.True(t, factors(node, k, 1, 0.99))
			assert.False(t, factors(node, k, 1, 1.01), "indefinite, though each block of the diagonal is definite")
			assert.False(t, factors(node, k, 1, 1), "singular")
			assert.False(t, factors(node, k, -1, 0))
			assert.False(t, factors(node, k, math.NaN(), 0))
		}
	}
}
