package main

import (
	"strings"

	"github.com/fulcrum/fulcrum/geom"
)

// glyphs holds the characters that the game shows. Each word is a line through
// points of a grid 4 wide and 8 high, with a digit for x and a digit for y.
var glyphs = map[rune]string{
	'0': "100107183847413010", '1': "162820 1030", '2': "07183847450040", '3': "07183847453424 344341301001",
	'4': "30380242", '5': "4808053544413000", '6': "3818070110304144351504", '7': "084810",
	'8': "14050718384745341403011030414334", '9': "10304147381807041343",
	'A': "000718384740 0343", 'B': "00083847453404 3443413000", 'C': "4738180701103041",
	'E': "48080040 0434", 'F': "480800 0434", 'G': "47381807011030414424", 'H': "0008 4048 0444",
	'I': "2028 1030 1838", 'L': "080040", 'M': "0008244840", 'N': "00084048", 'O': "100107183847413010",
	'P': "00083847443303", 'R': "00083847453404 2440", 'S': "473818070514344341301001", 'T': "0848 2820",
	'U': "080110304148", 'V': "082048", 'W': "0800244048",
}

// text writes s in capitals size metres high, from the left end of its baseline.
func (p *pen) text(s string, from geom.Vec3, size float64, rgb uint32) {
	point := func(xy string) geom.Vec3 {
		return from.Add(at(float64(xy[0]-'0')*size/7, float64(xy[1]-'0')*size/8))
	}
	for _, r := range s {
		for line := range strings.FieldsSeq(glyphs[r]) {
			for ; len(line) >= 4; line = line[2:] {
				p.stroke(point(line), point(line[2:]), size/13, rgb, 0)
			}
		}
		from.X += size * 0.85
	}
}
