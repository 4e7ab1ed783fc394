package main

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"slices"
	"strconv"

	"github.com/fulcrum/fulcrum/geom"
)

// The measures of the chart, in pixels. A panel is a plot and its margins.
const (
	panelsAcross            = 3
	panelWidth, panelHeight = 290, 220
	plotLeft, plotTop       = 52, 32
	plotWidth, plotHeight   = 220, 160
	headingHeight           = 52
)

// ink, like the lines' colours, stands out from both white and near black, so the chart needs no background.
const ink = "#7d8590"

// A line is how an entrant is drawn. The dashes tell lines apart without their colours.
type line struct{ colour, dashes string }

func lineOf(entrant int) line {
	lines := []line{{"#2f81f7", "none"}, {"#d9730d", "6 3"}, {"#1a9e77", "2 3"}, {"#b860d0", "8 3 2 3"}, {"#d6455d", "4 4"}}
	return lines[entrant%len(lines)]
}

func (l line) stroke() string {
	return fmt.Sprintf(`fill="none" stroke="%s" stroke-width="2" stroke-dasharray="%s"`, l.colour, l.dashes)
}

// An axis is logarithmic. Its ends are powers of ten, not always whole ones.
type axis struct{ lo, hi float64 }

// power returns the power of ten that a value is.
func power(value float64) float64 { return float64(geom.Log(value) / math.Ln10) }

func emptyAxis() axis { return axis{math.Inf(1), math.Inf(-1)} }

// cover widens the axis to hold a value, with room enough that it shows at least one whole power.
func (a *axis) cover(value float64) {
	a.lo, a.hi = min(a.lo, power(value)-0.25), max(a.hi, power(value)+0.25)
	a.hi = max(a.hi, math.Ceil(a.lo))
}

func (a *axis) share(value float64) float64 { return (power(value) - a.lo) / (a.hi - a.lo) }

func (a *axis) ticks() (values []float64) {
	for p := math.Ceil(a.lo); p <= a.hi; p++ {
		values = append(values, math.Pow10(int(p)))
	}
	return values
}

func label(value float64) string {
	switch {
	case value >= 1e6:
		return fmt.Sprint(value/1e6, "M")
	case value >= 1e3:
		return fmt.Sprint(value/1e3, "k")
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// drawing is an SVG file in the making.
type drawing struct {
	bytes.Buffer
	names []string // of the entrants, in the order of their lines
}

// chart draws time against entity count in the first heats, with a panel for each scene.
func chart(meets []meet) []byte {
	var d drawing
	groups := byScene(meets)
	width, height := panelsAcross*panelWidth, headingHeight+(len(groups)+panelsAcross-1)/panelsAcross*panelHeight
	fmt.Fprintf(&d, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
		`font-family="system-ui, sans-serif" font-size="12" fill="%s">`+"\n", width, height, ink)
	fmt.Fprintf(&d, `<text x="%d" y="18" font-size="15" font-weight="600">Milliseconds a frame against entities (workers: %d; lower is faster)</text>`+"\n",
		plotLeft, meets[0].heats[0].workers)
	for i, sizes := range groups {
		fmt.Fprintf(&d, `<g transform="translate(%d %d)">`+"\n", i%panelsAcross*panelWidth+plotLeft, headingHeight+i/panelsAcross*panelHeight+plotTop)
		d.panel(sizes)
		d.WriteString("</g>\n")
	}
	for i, name := range d.names {
		x := plotLeft + 130*i
		fmt.Fprintf(&d, `<path d="M%d 38h28" %s/><text x="%d" y="42">%s</text>`+"\n", x, lineOf(i).stroke(), x+34, html.EscapeString(name))
	}
	d.WriteString("</svg>\n")
	return d.Bytes()
}

func (d *drawing) panel(sizes []meet) {
	across, up := emptyAxis(), emptyAxis()
	for _, m := range sizes {
		across.cover(float64(m.entities()))
		for _, e := range m.heats[0].entrants {
			up.cover(e.best.ms)
		}
	}
	x := func(entities float64) float64 { return plotWidth * across.share(entities) }
	y := func(ms float64) float64 { return plotHeight * (1 - up.share(ms)) }

	const rule = `stroke="` + ink + `" stroke-opacity="0.3"`
	fmt.Fprintf(d, `<text y="-8" font-size="13" font-weight="600">%s</text>`+"\n", sizes[0].Name)
	for _, tick := range across.ticks() {
		fmt.Fprintf(d, `<path d="M%.1f 0v%d" %s/><text x="%.1[1]f" y="%[4]d" text-anchor="middle">%s</text>`+"\n",
			x(tick), plotHeight, rule, plotHeight+15, label(tick))
	}
	for _, tick := range up.ticks() {
		fmt.Fprintf(d, `<path d="M0 %.1fh%d" %s/><text x="-6" y="%.1[1]f" dy="4" text-anchor="end">%[4]s</text>`+"\n", y(tick), plotWidth, rule, label(tick))
	}
	for i, e := range sizes[0].heats[0].entrants {
		if !slices.Contains(d.names, e.name) {
			d.names = append(d.names, e.name)
		}
		style, points := lineOf(slices.Index(d.names, e.name)), ""
		for _, m := range sizes {
			px, py := x(float64(m.entities())), y(m.heats[0].entrants[i].best.ms)
			points += fmt.Sprintf(" %.1f,%.1f", px, py)
			fmt.Fprintf(d, `<circle cx="%.1f" cy="%.1f" r="3" fill="%s"/>`, px, py, style.colour)
		}
		fmt.Fprintf(d, `<polyline points="%s" %s/>`+"\n", points[1:], style.stroke())
	}
}
