// Package room grows large arrays by about a quarter at a time.
//
// Past a thousand, capacities are Renard's preferred numbers: 1,250, 1,600, 2,000, 2,500 and so on, ten
// to a decade. At most about a fifth of an array is then spare, and the same share at ten times the size.
package room

// extra is added to each capacity, so that a round number of bodies still fits together with a few more, such as the ground.
const extra = 16

// After returns the capacity that follows one, or need if that is more.
func After(capacity, need int) int {
	if capacity < 1000+extra {
		return max(need, min(2*capacity, 1000+extra), 4)
	}
	capacity -= extra
	decade := 10
	for capacity/1000 >= decade {
		decade *= 10
	}
	for _, step := range [...]int{125, 160, 200, 250, 315, 400, 500, 630, 800} {
		if step*decade > capacity {
			return max(need, step*decade+extra)
		}
	}
	return max(need, 1000*decade+extra)
}

// Reach returns s with a zero element added for each index up to i that it lacks.
func Reach[T any, I ~int | ~int32 | ~uint32](s []T, i I) []T {
	if int(i) < len(s) {
		return s
	}
	return extend(s, int(i)+1)
}

// Append is append for one element.
func Append[T any](s []T, value T) []T {
	if len(s) == cap(s) {
		s = grow(s, len(s)+1)
	}
	return append(s, value)
}

func extend[T any](s []T, length int) []T {
	if length > cap(s) {
		return grow(s, length)[:length]
	}
	clear(s[len(s):length])
	return s[:length]
}

func grow[T any](s []T, need int) []T { return append(make([]T, 0, After(cap(s), need)), s...) }
