package ir_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/internal/kernels/gen/ir"
)

func ops(p *ir.Program) (all []ir.Op) {
	for _, n := range p.Body {
		all = append(all, n.Op)
	}
	return all
}

// interpret runs one lane of a batch kernel. It reads a field when it is used, as a back end may.
func interpret(t *testing.T, p *ir.Program, batch []float64) {
	values := map[*ir.Node]float64{}
	for _, n := range p.Body {
		var x []float64
		for _, arg := range n.Operands() {
			switch arg.Op {
			case ir.OpConst:
				x = append(x, arg.Number)
			case ir.OpField:
				x = append(x, batch[arg.Offset])
			default:
				require.Contains(t, values, arg, "a value is used before it is computed")
				x = append(x, values[arg])
			}
		}
		switch n.Op {
		case ir.OpAdd:
			values[n] = x[0] + x[1]
		case ir.OpSub:
			values[n] = x[0] - x[1]
		case ir.OpMul:
			values[n] = float64(x[0] * x[1])
		case ir.OpStoreField:
			batch[n.Offset] = x[0]
		default:
			t.Fatalf("unexpected operation %d", n.Op)
		}
	}
}

func TestFoldingAndEarlyStoresChangeNoResult(t *testing.T) {
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 1))
		var fields [4]ir.Value
		k := ir.NewBatchKernel("k", &struct{}{}, &fields)
		symbols := append(slices.Clone(fields[:]), k.Const(0), k.Const(1))
		numbers := []float64{r.NormFloat64(), r.NormFloat64(), r.NormFloat64(), r.NormFloat64(), 0, 1}
		batch := slices.Concat(make([]float64, ir.EndVectors), numbers[:len(fields)])
		for range 20 {
			i, j := r.IntN(len(symbols)), r.IntN(len(symbols))
			a, b, x, y, op := symbols[i], symbols[j], numbers[i], numbers[j], r.IntN(4)
			symbols = append(symbols, []ir.Value{a.Add(b), a.Sub(b), a.Mul(b), a.Neg()}[op])
			numbers = append(numbers, []float64{x + y, x - y, float64(x * y), -x}[op])
		}
		var want []float64
		for f := range fields {
			i := r.IntN(len(symbols))
			fields[f], want = symbols[i].Add(k.Const(2)), append(want, numbers[i]+2)
		}
		interpret(t, k.Program(), batch)
		require.Equal(t, want, batch[ir.EndVectors:], "seed %d", seed)
	}
}

func TestZerosOnesAndNegationsAreFolded(t *testing.T) {
	var f struct{ X, Y ir.Value }
	k := ir.NewBatchKernel("k", &struct{}{}, &f)
	x, y, zero, one := f.X, f.Y, k.Const(0), k.Const(1)
	for name, c := range map[string][2]ir.Value{
		"0 + x": {zero.Add(x), x}, "x − 0": {x.Sub(zero), x}, "1·x": {one.Mul(x), x}, "x·0": {x.Mul(zero), zero},
		"x + −y": {x.Add(y.Neg()), x.Sub(y)}, "x − −y": {x.Sub(y.Neg()), x.Add(y)}, "x·−y": {x.Mul(y.Neg()), x.Mul(y).Neg()},
		"−−x": {x.Neg().Neg(), x}, "x either way": {y.Positive().Select(x, x), x},
	} {
		require.True(t, c[0] == c[1], name)
	}
}

func TestColumnKernelsAreNotFolded(t *testing.T) {
	var row struct{ X ir.Value }
	k := ir.NewColumnKernel("k", &struct{}{}, &row)
	row.X = row.X.Add(k.Const(0)) // which turns −0 into 0
	require.Equal(t, []ir.Op{ir.OpAdd, ir.OpStoreColumn}, ops(k.Program()))
}

func TestDeadCodeAndCommonSubexpressionsAreEliminated(t *testing.T) {
	var f struct{ X, Y ir.Value }
	k := ir.NewBatchKernel("k", &struct{}{}, &f)
	f.X.Div(f.Y).Sqrt()
	f.Y = f.X.Mul(f.Y).Add(f.X.Mul(f.Y))
	require.Equal(t, []ir.Op{ir.OpMul, ir.OpAdd, ir.OpStoreField}, ops(k.Program()))
}

func TestExportStoresOnlyWhatAnotherKernelCannotKnow(t *testing.T) {
	var x, y ir.Value
	first := ir.NewBatchKernel("first", &struct{}{}, &x)
	square := x.Mul(x)
	exported := first.Export(&[...]ir.Value{square, square.Neg(), x, first.Const(5), square})
	require.Equal(t, ir.EndVectors+2, first.Program().BatchSize)

	second := ir.NewBatchKernel("second", &struct{}{}, &y)
	var v [5]ir.Value
	second.Import(exported, &v)
	y = v[0].Sub(v[1]).Mul(v[2]).Add(v[3]).Add(v[4])
	batch := make([]float64, second.Program().BatchSize)
	batch[ir.EndVectors] = 3
	interpret(t, first.Program(), batch)
	interpret(t, second.Program(), batch)
	require.Equal(t, (9+9)*3+5+9.0, batch[ir.EndVectors])
}

type record struct {
	Next    int32
	Flag    bool
	A, B, C float64
}

func TestNeighbouringCellsAreStoredTogetherAfterTheGuard(t *testing.T) {
	var row struct {
		Flag    ir.Mask
		A, B, C ir.Value
	}
	k := ir.NewRecordKernel("k", &struct{}{})
	ir.AddTable[record](k, &row, ir.BySlot())
	row.A, row.B, row.C = row.A.Sqrt(), row.B.Sqrt(), row.C.Sqrt()
	k.Guard(row.Flag)
	p := k.Program()
	require.Equal(t, []ir.Op{ir.OpSqrt, ir.OpSqrt, ir.OpSqrt, ir.OpGuard, ir.OpStoreCells, ir.OpStoreCells}, ops(p))
	cellsAt := map[int]int{}
	for n := range p.Nodes(ir.OpStoreCells) {
		cellsAt[n.Offset] = len(n.Operands())
	}
	require.Equal(t, map[int]int{8: 2, 24: 1}, cellsAt)
}

func TestATableThatOnlyIndexesAnotherCountsAsUsed(t *testing.T) {
	var row struct{ A ir.Value }
	k := ir.NewRecordKernel("k", &struct{}{})
	ir.AddTable[record](k, &struct{}{}, ir.BySlot())
	links := ir.AddTable[record](k, &struct{}{}, ir.BySlot())
	ir.AddTable[record](k, &row, ir.ByField(links, 0))
	row.A = row.A.Sqrt()
	require.Equal(t, []bool{false, true, true}, k.Program().UsedTables())
}

func TestARowThatDoesNotMatchItsRecordIsRefused(t *testing.T) {
	k := ir.NewRecordKernel("k", &struct{}{})
	require.PanicsWithValue(t, "ir: ir_test.record has no field D", func() { ir.AddTable[record](k, &struct{ D ir.Value }{}, ir.BySlot()) })
	require.PanicsWithValue(t, "ir: ir_test.record.A has 1 cells, but the field that stands for it has 2", func() {
		ir.AddTable[record](k, &struct{ A [2]ir.Value }{}, ir.BySlot())
	})
}
