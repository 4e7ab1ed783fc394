package geometry

import (
	"math"
	"math/bits"
)

// A block is a square of a height field's cells, 2^level on a side, less any that are off the grid. It is numbered x, z among the blocks of its level.
type block struct{ level, x, z int }

// leafLevel is that of the smallest blocks whose heights are stored. With 8 × 8 cells, they cost a sixth of a byte a sample.
const leafLevel = 3

// child returns a quarter of b. Bit 0 of i picks the side in X, and bit 1 that in Z.
func (b block) child(i int) block { return block{b.level - 1, 2*b.x + i&1, 2*b.z + i>>1} }

// run returns the cells of block i of a level. It is empty if that is off the grid.
func (a *gridAxis) run(level, i int) cellRun {
	return cellRun{i << level, min((i+1)<<level, a.cells) - 1}
}

// blockRound returns the smallest stored block that holds some cells.
func blockRound(x, z cellRun) block {
	level := max(bits.Len(uint(x.first^x.last|(z.first^z.last))), leafLevel)
	return block{level, x.first >> level, z.first >> level}
}

// heightRange is the least and the greatest of some heights. That of none is inside out.
type heightRange struct{ lo, hi float64 }

func noHeights() heightRange { return heightRange{math.Inf(1), math.Inf(-1)} }

func (r *heightRange) include(y float64) {
	if y < r.lo {
		r.lo = y
	}
	if y > r.hi {
		r.hi = y
	}
}

// A pyramid is a min/max mipmap: the range of heights in each block, from leafLevel up to the one block that holds the whole field.
// Long casts and wide searches use it to skip what they pass over.
type pyramid []pyramidLevel

type pyramidLevel struct {
	columns int
	ranges  [][2]float32 // row by row, counted from the field's base and rounded outwards
}

func newPyramid(f *HeightField) pyramid {
	p := make(pyramid, f.root().level-leafLevel+1)
	for i := range p {
		level := leafLevel + i
		columns, rows := (f.x.cells-1)>>level+1, (f.z.cells-1)>>level+1
		p[i] = pyramidLevel{columns, make([][2]float32, columns*rows)}
		for at := range p[i].ranges {
			if b := (block{level, at % columns, at / columns}); i == 0 {
				p[i].ranges[at] = enclosing(f.measureBlock(b), f.base)
			} else {
				p[i].ranges[at] = p[i-1].unionUnder(b)
			}
		}
	}
	return p
}

// enclosing returns a range as the pyramid stores it.
func enclosing(r heightRange, base float64) [2]float32 {
	if r.lo > r.hi {
		return [2]float32{float32(r.lo), float32(r.hi)}
	}
	// The step outwards is more than the conversion can round by, and stays clear of subnormal numbers.
	lo, hi := r.lo-base, r.hi-base
	step := float64(0x1p-22*max(math.Abs(lo), math.Abs(hi))) + 0x1p-100
	return [2]float32{float32(lo - step), float32(hi + step)}
}

// unionUnder returns the range of a block of the level above l.
func (l *pyramidLevel) unionUnder(b block) [2]float32 {
	union := l.ranges[2*b.z*l.columns+2*b.x]
	for i := 1; i < 4; i++ {
		if c := b.child(i); c.x < l.columns && c.z*l.columns < len(l.ranges) {
			r := l.ranges[c.z*l.columns+c.x]
			union = [2]float32{min(union[0], r[0]), max(union[1], r[1])}
		}
	}
	return union
}

func (f *HeightField) root() block {
	return blockRound(cellRun{0, f.x.cells - 1}, cellRun{0, f.z.cells - 1})
}

// isOnGrid reports whether a block has any cells.
func (f *HeightField) isOnGrid(b block) bool {
	return b.x<<(b.level&31) < f.x.cells && b.z<<(b.level&31) < f.z.cells
}

// storedHeights returns a range that holds the triangles of a block of leafLevel or above.
func (f *HeightField) storedHeights(b block) heightRange {
	l := &f.pyramid[b.level-leafLevel]
	r := &l.ranges[b.z*l.columns+b.x]
	return heightRange{f.base + float64(r[0]), f.base + float64(r[1])}
}

// measureBlock returns a range that holds the triangles of a block, from its samples.
func (f *HeightField) measureBlock(b block) heightRange {
	r, alongX, alongZ := noHeights(), f.x.run(b.level, b.x), f.z.run(b.level, b.z)
	for z := alongZ.first; z <= alongZ.last+1; z++ {
		for x := alongX.first; x <= alongX.last+1; x++ {
			if f.holes == nil || f.isCorner(x, z) {
				r.include(f.height(x, z))
			}
		}
	}
	return r
}
