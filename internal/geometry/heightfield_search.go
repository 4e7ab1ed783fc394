package geometry

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// fewCells is the width in cells up to which it is quicker to read the samples than to ask the pyramid first.
const fewCells = 1 << leafLevel

// overlap is [Surface.Overlap] for a height field.
func (f *HeightField) overlap(lo, hi geom.Vec3, found []int32) []int32 {
	e := &f.extent
	if !(lo.Y <= e.hi.Y && hi.Y >= e.lo.Y && lo.X <= e.hi.X && hi.X >= e.lo.X && lo.Z <= e.hi.Z && hi.Z >= e.lo.Z) {
		return found
	}
	x, z, y := f.x.touching(lo.X, hi.X), f.z.touching(lo.Z, hi.Z), heightRange{lo.Y, hi.Y}
	if x.last-x.first < fewCells && z.last-z.first < fewCells {
		return f.overlapCells(x, z, y, found)
	}
	return f.overlapBlock(blockRound(x, z), x, z, y, found)
}

// overlapBlock is overlapCells for those of the cells that are in a block.
func (f *HeightField) overlapBlock(b block, x, z cellRun, y heightRange, found []int32) []int32 {
	x, z = x.within(f.x.run(b.level, b.x)), z.within(f.z.run(b.level, b.z))
	if x.first > x.last || z.first > z.last {
		return found
	}
	if r := f.storedHeights(b); r.lo > y.hi || r.hi < y.lo {
		return found
	}
	if b.level == leafLevel {
		return f.overlapCells(x, z, y, found)
	}
	for i := range 4 {
		found = f.overlapBlock(b.child(i), x, z, y, found)
	}
	return found
}

// overlapCells appends the triangles of some cells that reach into a range of heights.
func (f *HeightField) overlapCells(alongX, alongZ cellRun, y heightRange, found []int32) []int32 {
	if alongX.first > alongX.last {
		return found
	}
	columns := f.x.cells + 1
	for z := alongZ.first; z <= alongZ.last; z++ {
		row := z * columns
		near, far := y.outcode(f.sample(row+alongX.first)), y.outcode(f.sample(row+columns+alongX.first))
		for x := alongX.first; x <= alongX.last; x++ {
			nextNear, nextFar := y.outcode(f.sample(row+x+1)), y.outcode(f.sample(row+columns+x+1))
			diagonal, holes := far&nextNear, f.holesIn(x, z)
			if diagonal&near|holes&1 == 0 {
				found = append(found, f.triangleNumber(x, z, 0))
			}
			if diagonal&nextFar|holes&2 == 0 {
				found = append(found, f.triangleNumber(x, z, 1))
			}
			near, far = nextNear, nextFar
		}
	}
	return found
}

// outcode returns one bit if y is below r, and another if it is above. A triangle is clear of r if its corners have a bit in common.
func (r heightRange) outcode(y float64) byte {
	var below, above byte
	if y < r.lo {
		below = 1
	}
	if y > r.hi {
		above = 2
	}
	return below | above
}

// nearest is [Surface.Nearest] for a height field.
func (f *HeightField) nearest(point geom.Vec3, limit float64, visit func(int32, float64) float64) {
	if !(limit >= 0) || !point.IsFinite() {
		return
	}
	slack := float64(fieldSlack * (f.extent.reach + largest(point)))
	reach := limit + slack
	x, z := cellRun{f.x.cellAt(point.X - reach), f.x.cellAt(point.X + reach)}, cellRun{f.z.cellAt(point.Z - reach), f.z.cellAt(point.Z + reach)}
	f.nearestIn(blockRound(x, z), point, slack, limit, visit)
}

// nearestIn searches the quarters of a block, the nearest first, and returns the new limit.
func (f *HeightField) nearestIn(b block, point geom.Vec3, slack, limit float64, visit func(int32, float64) float64) float64 {
	if b.level == 0 {
		return f.visitCell(b.x, b.z, f.holesIn(b.x, b.z), limit, visit)
	}
	var ranks [4]int64
	for i := range ranks {
		ranks[i] = math.MaxInt64
		if c := b.child(i); f.isOnGrid(c) {
			ranks[i] = rank(ordered(f.distanceSq(c, point)), i)
		}
	}
	sortRanks(&ranks)
	for _, r := range &ranks {
		if limit < 0 || r > lastRank((limit+slack)*(limit+slack)) {
			break
		}
		limit = f.nearestIn(b.child(int(r&3)), point, slack, limit, visit)
	}
	return limit
}

// distanceSq returns the square of the distance from a point to the AABB of a block.
func (f *HeightField) distanceSq(b block, point geom.Vec3) float64 {
	var y heightRange
	if b.level >= leafLevel {
		y = f.storedHeights(b)
	} else {
		y = f.measureBlock(b)
	}
	x, z := f.x.run(b.level, b.x), f.z.run(b.level, b.z)
	lo, hi := geom.Vec3{X: f.x.line(x.first), Y: y.lo, Z: f.z.line(z.first)}, geom.Vec3{X: f.x.line(x.last + 1), Y: y.hi, Z: f.z.line(z.last + 1)}
	return lo.Sub(point).Max(point.Sub(hi)).Max(geom.Vec3{}).LenSq()
}

// visitCell offers visit the halves of a cell whose bits are not set in skip, and returns the new limit.
func (f *HeightField) visitCell(x, z int, skip byte, limit float64, visit func(int32, float64) float64) float64 {
	if skip&1 == 0 {
		limit = visit(f.triangleNumber(x, z, 0), limit)
	}
	if skip&2 == 0 && limit >= 0 {
		limit = visit(f.triangleNumber(x, z, 1), limit)
	}
	return limit
}
